"""English spellings and the word classes that the shapes in signals_english name."""

from __future__ import annotations

_NEGATED = "do does did is are was were has have had should would could".split()
# Each is looked up as typed, and then without its apostrophe.
SPELLINGS = {
    **{f"{verb}nt": f"{verb} not" for verb in _NEGATED},
    **{f"{word}s": f"{word} is" for word in ("it", "that", "there", "what", "here")},
    **dict.fromkeys(("cant", "cannot"), "can not"),
    **dict.fromkeys(("nope", "nah", "noo", "nooo", "nono"), "no"),
    **dict.fromkeys(("u", "ya"), "you"),
    **dict.fromkeys(("thx", "ty"), "thanks"),
    "aint": "is not",
    "wont": "will not",
    "youre": "you are",
    "youve": "you have",
    "youd": "you would",
    "youll": "you will",
    "im": "i am",
    "ive": "i have",
    "i'd": "i would",
    "i'll": "i will",
    "itd": "it would",
    "thatd": "that would",
    "we're": "we are",
    "we've": "we have",
    "whyd": "why did",
    "ur": "your",
    "&": "and",
}
# Words that add force or manners and leave a sentence's shape as it was.
EMPHASIS = frozenset(
    "really just very totally completely entirely clearly obviously please pls plz kindly honestly absolutely simply "
    "basically literally seriously truly genuinely super pretty definitely somehow apparently incredibly much "
    "actually generally strongly fucking damn also".split()
)
OPENERS = frozenset(
    "ok okay oh and so hey hmm hm um uh er erm btw wait sorry ugh dude wow yes yeah yep lol ah argh whoa "
    "fyi man omg haha hi alright oops ,".split()
)

CLASSES = {
    "BREAK": ". , but and because so",
    "END": ". , ?",
    "BE": "is are was were looks look seems seem sounds reads feels",
    "AUX": "do does did is are was were has have had can could will would should",
    "DET": "the a an my our your this that these those all any some every each",
    "THAT": "that this it those these they",
    "WH": "what how why where which who",
    "IF": "if whether unless in_case suppose maybe",
    "PAST": "*ed used did made put wrote took gave got went ran left sent set kept cut said read built chose threw "
    "told had hid split swapped spelt drew bought",
    "SLIP": "forgot forgotten missed misread misunderstood misinterpreted misspelled misspelt miscounted misquoted "
    "miscalculated mistyped misheard misnamed broke broken ignored skipped overlooked omitted messed screwed botched "
    "mixed confused swapped overwrote overwritten hallucinated invented fabricated ruined mangled clobbered wiped "
    "left_out left_off made_up made_that_up made_it_up lied butchered assumed",
    "WRONG": "wrong incorrect inaccurate mistaken false untrue backwards backward reversed inverted outdated "
    "out_of_date way_off off_by upside_down nonsense made_up not_right not_correct not_true not_accurate "
    "not_quite_right other_way_around other_way_round a_mistake",
    "ASKED": "said asked meant wanted told requested specified ordered was_asking was_after had_in_mind agreed "
    "was_talking was_referring am_asking described",
    "WORK": "answer fix change changes edit patch version solution code summary explanation suggestion example draft "
    "command script query regex translation numbers number math maths total calculation figures date link analysis "
    "approach plan refactor rewrite diff commit response reply output result assumption estimate diagnosis work job",
    "GOOD": "great nice good excellent perfect brilliant awesome amazing fantastic wonderful beautiful lovely superb "
    "outstanding impressive terrific stellar splendid marvellous incredible phenomenal elegant clever smart neat "
    "slick solid gorgeous flawless genius helpful useful insightful thorough spot_on top_notch first_rate well_done "
    "well_organised well_organized well_structured well_written well_explained well_put well_spotted well_played "
    "crystal_clear",
    "FINE": "GOOD clean clear tidy readable sharp better cleaner clearer nicer faster gold",
    "WELL": "perfectly beautifully brilliantly flawlessly wonderfully nicely great like_a_charm like_a_dream "
    "like_magic a_treat first_try first_time",
    "THANKS": "thanks thank_you cheers appreciate appreciated",
    "DO": "use write run add keep put ask show give make check include start end reply answer respond send tell call "
    "list format sort prefix name commit push merge delete remove touch edit modify change create open mention "
    "explain cite link quote test update confirm leave skip avoid prefer stick default follow assume treat wrap pin "
    "save store log print sign spell convert round refer address talk speak read look go be do let suggest book "
    "schedule install deploy squash rebase bump tag flag warn summarise summarize translate label state provide "
    "double-check verify back hardcode force-push share attach cc remind pick choose set return lead get try offer "
    "apologise apologize guess stop stay indent note bother remember favour favor capitalise capitalize focus email "
    "display present group order finish begin highlight cap limit",
    "HENCEFORTH": "from_now_on from_here_on from_today_on going_forward moving_forward henceforth in_future "
    "next_time as_a_rule as_a_general_rule starting_now starting_today ._in_the_future ._for_future",
    "YOU_MUST": "you_should you_must remember_to make_sure_to make_sure_you be_sure_to can_you could_you try_to",
    "WHENEVER": "whenever every_time any_time anytime each_time",
    "ONCE": "this_time for_now this_once today tonight right_now yet for_this_one",
    "OUTPUT": "answers replies responses explanations summaries messages emails commits reviews reports drafts prs",
    "DECLINE": "THANKS fine okay ok good all_set that_is_all that_is_it worries need not_yet not_now nothing go_ahead "
    "never_mind later right i_have_not i_do_not_have i_do_not_know i_do_not_mind i_did_not_try enough skip myself "
    "leave_it carry_on keep_going",
    "PRAISED": "nailed saved crushed aced fixed solved helped rock got_it did_it made_my caught outdid well",
    "RECALLED": "mentioned said suggested recommended asked offered earlier yesterday last_week last_time need",
    "CHAT": "him her them he she they hello hi goodbye yes to_the to_my i_would",
    "HEDGE": "sure yet now urgent bad a_big a_problem too that to necessarily only at_all today my_area mine",
    "MOVING_ON": ",_now ._now ,_next ._next ,_then ._then ,_go ._go ,_continue ._continue ,_let's ._let's",
    "CHEER": "bravo kudos chapeau props hats_off bingo spot_on nailed_it lifesaver legend 10/10 👏 💯 chef's_kiss "
    "top_marks full_marks gold_star exactly_right not_bad_at_all",
    "HOPED": "wanted needed meant looking after hoping hoped mind want need pictured asked imagined going",
    "TASK": "write draft explain create summarise summarize i_am find",
    "FAILS": "broke breaks fails failed crashes crashed misses missed ignores throws errors contradicts leaves_out "
    "left_out omits drops loses hangs skips does_not do_not did_not will_not can_not should_not is_not are_not 404 "
    "dead broken missing",
    "REVIEW": "catch call find one stuff idea thinking spot touch write-up writeup going debugging detective "
    "breakdown advice save effort instinct choice",
    "DEADLINE": "ONCE by_noon by_tomorrow by_monday by_friday by_end by_the_end tomorrow asap this_afternoon",
    "WISH": "nice great cool handy helpful useful awesome amazing good neat lovely better easier fantastic brilliant "
    "wonderful convenient sweet help save love like killer game_changer ideal",
    "TOOL": "you this_tool this_assistant the_assistant this_agent the_agent this_bot this_chat claude codex openclaw",
}


def normalize(tokens: list[str]) -> list[str]:
    """Spell contractions out, and drop emphasis and the interjections that open a sentence."""
    words = tokens[:1]
    for token in tokens[1:]:
        if token not in EMPHASIS and not _is_opener(token, words[-1]):
            spelled = SPELLINGS.get(token) or SPELLINGS.get(token.replace("'", ""), token)
            words += spelled.split()
    return words


def _is_opener(token: str, previous: str) -> bool:
    if token == "but":
        return previous == "."
    return token in OPENERS and previous in (".", ",")
