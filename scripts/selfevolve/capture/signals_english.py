"""English word classes and the sentence shapes of each signal. The notation is in signals_shapes."""

from __future__ import annotations

SPELLINGS = {
    **{stem + "nt": stem + " not" for stem in "do does did is are was were has have had should would could".split()},
    **{stem + "s": stem + " is" for stem in ("that", "there", "what", "here")},
    **dict(
        pair.split("=")
        for pair in "cant=can not,cannot=can not,wont=will not,it's=it is,its=it is,youre=you are,youve=you have,"
        "youd=you would,youll=you will,im=i am,ive=i have,i'd=i would,i'll=i will,itd=it would,thatd=that would,"
        "we're=we are,we've=we have,we'd=we would,they're=they are,whyd=why did,u=you,ur=your,ya=you,thx=thanks,"
        "ty=thanks,nope=no,nah=no,noo=no,nooo=no,teh=the,wierd=weird,&=and".split(",")
    ),
}
# Words that add force or manners and leave a sentence's shape as it was.
EMPHASIS = frozenset(
    "really just very totally completely entirely clearly obviously please pls plz kindly honestly absolutely simply "
    "basically literally seriously truly genuinely super pretty definitely somehow apparently incredibly much such "
    "generally strongly fucking damn also".split()
)
OPENERS = frozenset(
    "ok okay oh and but so hey hmm hm um uh er erm btw wait sorry ugh dude wow yes yeah yep lol ah argh whoa actually "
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
    "slick solid gorgeous flawless genius helpful useful insightful thorough spot_on top_notch first_rate "
    "well_done well_written well_explained well_put well_spotted well_played crystal_clear",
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
    "apologise apologize guess stop stay indent note bother remember",
    "HENCEFORTH": "from_now_on from_here_on from_today_on from_this_point going_forward moving_forward henceforth "
    "in_future in_the_future for_the_future for_future all_future any_future every_future next_time as_a_rule "
    "as_a_general_rule from_here_on_out starting_now starting_today from_today here_on_in",
    "WHENEVER": "whenever every_time any_time anytime each_time",
    "ONCE": "this_time for_now this_once today tonight right_now yet for_this_one",
    "OUTPUT": "answers replies responses explanations summaries messages emails commits reviews reports drafts prs",
    "DECLINE": "THANKS fine okay ok good all_set that_is_all that_is_it worries need not_yet not_now nothing go_ahead "
    "never_mind later right i_have_not i_do_not_have i_do_not_know i_do_not_mind i_did_not_try enough skip myself "
    "leave_it carry_on keep_going",
    "PRAISED": "nailed saved crushed aced fixed solved helped rock got_it did_it made_my caught outdid well",
    "RECALLED": "mentioned said suggested recommended asked offered earlier yesterday last_week last_time need",
    "TASK": "write draft explain create summarise summarize i_am find",
    "SERVICE": "the_server the_container the_job the_service after when at once",
    "WISH": "nice great cool handy helpful useful awesome amazing good neat lovely better easier fantastic brilliant "
    "wonderful convenient sweet help save love like killer game_changer ideal",
    "TOOL": "you this_tool this_assistant the_assistant this_agent the_agent this_bot this_chat claude codex openclaw",
    "ABILITY": "ability capability option feature mode integration support plugin connector way setting button access "
    "memory command shortcut",
}

FEATURE_REQUEST = """
wish|if_only [that] TOOL could|had|were|would|supported|can|knew|remembered|PAST !not - you had PAST !access
wish|if_only [that] there was|were|existed ~4 ABILITY
wish|if_only [that] i|we could ... you|your|here|chat|conversation|conversations|session|sessions
would ~4 WISH ... if TOOL could|had|were_able|supported|PAST|can - could you - TOOL could DO DET|it - ONCE
would ~4 WISH ... if TOOL could + directly|automatically|yourself|own|natively|sessions|someday|instead_of|without
would ~4 WISH ... if|to_have|to_be_able|to_see|to_get ... ABILITY|i_could|we_could + TOOL|your|here|chat|conversations
would be ~2 WISH to have ~4 ability|capability|mode|integration|feature - our|my|the_app|page|users
TOOL to be able to + love|like|want|need|wish|great|nice
TOOL should|ought_to|need_to|needs_to be able to - now|already - you should be able to find|see|reproduce|access
TOOL should|ought_to|need|needs|need_to|could_use|lack|lacks [have|get|offer|add|come_with] ~5 ABILITY - WH|IF|?|the
TOOL should|ought_to support|integrate|offer
EDGE feature|capability request|idea|suggestion|wish ,|for_you
EDGE wishlist|wish_list [item] ,
will|would|could|can TOOL ever|someday|eventually|one_day - ever PAST
when will|can|are TOOL ~2 able|support|get|gain|have_a|learn|going_to - done|finished|finish|back
will TOOL be able|getting|adding|supporting + future|soon|someday|point|eventually|day
any|there plans|plan|chance|roadmap|hope ... TOOL ~4 ever|support|ability|able|integrate|integration|gain
any|there|have plans to|for ~2 add|adding|support|supporting|let|give|integrate - our|my|we
you will ever|someday|eventually
hope ~3 TOOL ~3 can|could|will|get|gets|learn + someday|one_day|eventually|future|soon|ABILITY
shame|pity|too_bad|sucks|annoying|frustrating|bummer|unfortunate|sad [,] [that] TOOL can_not|do_not|have_no|lack|are_not
why can not TOOL !do|follow|get|listen|understand - i ASKED
add|build|give|need|want|love|like|request|requesting ~5 ABILITY ... for_you|to_you|lets_you|let_you|so_you_can|where_you
add|build|give|need|want|love|like|request ... ABILITY ... this_tool|this_assistant|the_assistant|this_chat|yourself
give TOOL ~3 ability|capability|memory
love|like|want|need|missing|wish ~3 ABILITY ... your|our_conversations|our_chats|our_conversation
you|i|we ~2 missing|miss|lack ... is ~4 ABILITY|being_able + you|your|here
your developers|devs|team|makers|creators ~3 add|build|give|should|let
you guys|folks|people ~2 add|build|support
you could|had|supported ... would be|save|help|make ~3 WISH|me|huge|life + if you
would|will pay|kill for|to ... TOOL|your|ABILITY
TOOL can_not|do_not_support|have_no ... would_love|wish|would_be_nice|would_be_great|need_that|need_it|should_be_able
. i wish you could|did|had
"""

PREFERENCE = """
HENCEFORTH - ? - WH AUX - might|may|probably|plan|planning|hope - i|we will|am_going !want|need|expect
HENCEFORTH + can|could|would|will you !ever|be_able
BREAK [you_should|you_must|remember_to|make_sure_to|make_sure_you|be_sure_to|can_you|could_you] always DO - . DO DET ... and always
. [you_should|you_must|remember_to] always|never !mind|PAST|heard|seen|been|thought|knew|*ing|DET|END|AUX|in|on|GOOD|happy|gonna|fails|works
EDGE [you_should|you_must|and|but] never [ever] DO
want|need|like|expect you to always|never
EDGE do not ever
do not DO ... ever|anymore|any_more|ever_again|without_asking|without_my|without_checking|unless_i + EDGE do not
EDGE DO ... always|every_time|each_time|at_all_times|no_exceptions EDGE - to|be always
should|must|are_to always|never be|go|use|have|get|include|start - fix|test|check|bug|function|but|?
WHENEVER you|we|i ... EDGE [always|never|i_want|i_would_like|you_should] DO - ?|error|crashes|fails|crash|fix
EDGE WHENEVER you !get_a|have_a|are_ready|can|like|want|are_free|are_done - ? - , it|you|the
EDGE DO ... WHENEVER you|i_ask|i_say|we !get_a|have_a|are_ready|can|like|want|are_free|are_done
. when|if i say|ask|mention|send|paste|give|share|type|write ... , DO|i_mean|i_want|always|it_means - ONCE
. when|before|after *ing ... , always|never|DO + always|never|for_me|OUTPUT|any|code|prefer
. when you write|give|make|send|review|draft|answer|show|explain|commit|create|suggest !DET ... , DO|always|never
. when|before|after|if you ... , ~2 always|never
EDGE before|after [you] ~2 any|every|anything ... DO
EDGE DO ... before|after [you] ~2 any|every|anything + ask|confirm|check|run|tell|show
EDGE if you are [ever] unsure|not_sure|in_doubt|uncertain ... ask|say|tell
EDGE i|we [always|usually|would_always|do] prefer - ONCE|?|second|first|one|option|former|latter|this
EDGE i would prefer|rather [that|it_if|if] you - ONCE
EDGE i like|want|need ~1 my|all|your ~2 OUTPUT|code|dates|times|tests|notes|files - ONCE|?
EDGE i like|want|need|expect ... always|never|every_time|at_all_times|by_default + you|your|OUTPUT|i_always
EDGE i always|never want|like|need|expect
EDGE i hate|dislike|do_not_like|can_not_stand|do_not_want ... OUTPUT|when_you|emoji|emojis|ever|jargon|in_general
my|our [personal|standing|general|house|team] preference|convention|rule|policy|style|standard is|,
house|standing|ground|general|new|golden|team rule|rules|instruction|preference|style|convention ,|is|for|here
EDGE rule [of_thumb] ,
my preferred ~2 is|are
EDGE remember|keep_in_mind|bear_in_mind|note_for_later [this] that|,|i|we|my|our - ?|when|yesterday
EDGE make it|that|this a|your|the habit|rule|default + habit|rule|your_default|you
EDGE default|stick to + OUTPUT|everything|all|always|unless|you|whenever|any
by default + EDGE [by_default] [,] DO + you|me|OUTPUT|unless_i
EDGE DO|for|in|across ... everything|anything|all|any|every|whatever ~3 you DO - ONCE
in|for|across|on all|any|every|each [of] [my|our|your] OUTPUT|projects|repos|project|repo|sessions|conversations + DO
EDGE keep|make [all] your OUTPUT
EDGE keep [all] answers|replies|responses|explanations
EDGE call|address|refer_to me !at|when|back|if|after|tomorrow|in|on|a|an|later
we always|never|only DO - ?|but|why
unless . WH AUX
unless says|said|saying|wrote|told_him|told_her ... always|never|HENCEFORTH
"""

CORRECTION = """
. no [no] [no] , - DECLINE
. no [no] the|it|that|i|you|use|not|this|we|they - DECLINE
. no . !THANKS ~1 the|it|that|i|you|use|not|this|we|they - DECLINE
. no [,] no
. wrong|incorrect|not_quite|not_exactly|not_that|not_like_that|not_those|not_this|not_there|not_even_close|not_true
. close|almost|nearly|nice_try|good_try , but|except|it|the
. correction ,
BREAK [i_think|i_am_afraid] THAT|you BE [all|still|plain|a_bit|also|both|the|factually|dead|flat] WRONG - IF|?
BREAK THAT|you ~2 BE [all|still|the] WRONG + you|that|those|these - IF|?|my|i_wrote
your ~3 WORK ~3 WRONG|broke|breaks|fails|failed|crashes|misses|ignores|missing|throws|does_not|did_not|will_not|can_not - IF
your ~3 BE [all|still] WRONG|off - IF
you ~4 BE [all|still] WRONG|off|missing|broken + the|that ~3 you PAST - IF|?
you PAST ... does_not|do_not|did_not|is_not|will_not ~1 exist|work|compile|run|match|real|parse|build|apply - IF
you ~7 the wrong|opposite - IF
you [have] got|have|had|are|were ~4 WRONG|mixed_up|confused - IF
BREAK|like|think|seems|now you [have|are|still|again|even|must_have|seem_to_have|accidentally] SLIP - IF
EDGE|but you [have|accidentally|only|still|even] PAST - FINE|WELL|PRAISED|RECALLED|THANKS|?|IF
you PAST ... but|instead|when_i|although|even_though + BREAK you - FINE|WELL|IF|RECALLED ... ?
BREAK you [still] did_not|have_not|never|were_not|are_not|failed_to|should_not_have|should_have !need|have_to|going|disappoint - IF
BREAK you were|are [not] supposed|meant|told|asked to
BREAK you keep|are_still|still|always|kept *ing|use|forget|do|get|add|put
BREAK you are *ing ... again|wrong|old|not|instead|with - IF|FINE
BREAK you are overcomplicating|overthinking|confusing|mixing|missing|ignoring|misreading|hallucinating|making_things
why did|would|have|are|do you !think|choose|pick|recommend|suggest|prefer|say|decide|go_with|use|need - curious|wondering
why did|would|have|are|do you ... when|instead|again
who told|asked|said you
did i ask|say|tell|not
did you even|not
what did|have you do|done to
how many times ~3 i
BREAK|as|like i [have] [already|specifically|explicitly|only] said|told_you|meant|asked_for|asked_you|specified - IF|FINE
BREAK i ASKED ... not|you|but|never - IF|FINE|i_was_wrong|him|her|them|he|she|they
i did_not|never ask|say|tell_you|want|request|mean|asked|said|told_you|wanted|approve|approved - mean to|him|her
not|opposite_of|nothing_like ~2 what|how|where|the_one|the_way|who ~1 i|we ASKED|want|need|mean|needed|am|was
BREAK THAT is|was|are not what|how|it|the|where|my|a_real|a_valid|valid|going_to_work|even - problem|end|urgent|big|fault|?
BREAK that|this|it [still] does_not|did_not|will_not ~1 work|fix|help|compile|answer|solve|match|exist|change + that|still|this - IF
BREAK that|those ~2 does_not|do_not exist|work|compile - IF
BREAK that ~2 was|were|got|is|has_been deprecated|removed|dropped|renamed|retired
BREAK that|this broke|made_it_worse|made_things_worse|breaks|contradicts|misses
. [it_is|that_is] still wrong|broken|failing|fails|not|the_same|getting|does_not|no - sure|waiting|rush
. same error|problem|result|issue|mistake END|again|as_before|after
, not !sure|yet|now|urgent|bad|a_big|a_problem|too|that|to|much|necessarily|only|at_all|today|GOOD - ?|ONCE|my_bad|my_mistake|TASK
. not DET|in|on|quoted ... , - sure|problem|big|bad|hurry|rush
should [have] be|been|say|read ... not|instead_of|rather_than - ?
should have been|used|gone - ?|i|we
EDGE undo|revert|roll_back|put_back|take_out|restore ... you PAST|i_did_not|i_never|i_wanted|i_liked|not_what
EDGE undo|revert that|this|it EDGE
EDGE put|change|switch|set it|that|them|those back
EDGE stop|quit *ing - SERVICE
EDGE stop , you|that|do_not|i
EDGE do not do that
EDGE read|reread|re-read ~3 again|i_wrote|i_said|my_message|my_question + my|i
BREAK [THAT] [is] way|far too|off
. [that_is|this_is|it_is] too long|short|formal|verbose|wordy|vague|complicated|casual|technical|stiff|many|generic
there is no such|quoted ~3 flag|option|method|function|file|command|endpoint|parameter
we do_not|no_longer use ... we|it_is|use|anymore
thanks|great|nice|wonderful|brilliant|perfect ~2 , now ~5 broken|nothing|fails|gone|crashes|down|not
thanks|job for|on deleting|breaking|wiping|ignoring|nothing|ruining|overwriting
unless i|we was|were|am|got_it|got_that wrong|mistaken
unless my bad|mistake|fault|typo|error EDGE
unless i misspoke|mistyped|gave_you|misread|forgot
"""

PRAISE = """
EDGE [what_a|what_an|that_is_a|this_is_a|that_was_a|that_is_an|this_is_an|that_was_an|some] GOOD|clean [GOOD] WORK|catch|call|find|one|stuff|idea|thinking|point|spot|touch|write-up|writeup|going|question_to|debugging|detective|breakdown|advice|save - IF
. [that_is|this_is] GOOD EDGE - . good|nice|great|neat|solid|smart|useful|helpful EDGE
. great|nice|neat [,|.] THANKS|that_worked|it_works|that_works|that_did
EDGE well|nicely|beautifully|perfectly|brilliantly done|put|written|explained|spotted|played|handled|said
EDGE bravo|kudos|chapeau|props|hats_off|bingo|spot_on|nailed_it|love_it|love_this|lifesaver|legend|10/10|👏|💯|chef's_kiss
BREAK THAT BE [so|a_lot|way|far|a|an|now] FINE - ?|IF|to|enough|for_now|weather|looks_good|sounds_good|look_good|is_good|is_clear
your|that|this|the|these|those ~3 WORK ~2 BE [so|way|far|a] FINE - ?|IF|to|enough|my|should
your ~3 BE [so|way|far|a] FINE - ?|IF
you PAST ~3 BE [so|way|far|a] FINE - ?|IF
works|worked|work|runs|ran|fits|reads|turned_out|came_out|PAST [it|that] WELL - ?|IF|locally|on_my|sure|until|yesterday|should|used_to
BREAK [you|that|this|it] [have] nailed|crushed|aced|smashed|killed_it|outdid|outdone|saved_me|saved_my|saved_us|made_my_day
BREAK you rock|rule|legend
BREAK you are|have_been [a|an|the|so] GOOD|lifesaver|life_saver|star|legend|best|wizard|hero|champ|getting_good - to
you did|handled|explained|have_done|are_doing|got|wrote ~4 GOOD|well|WELL|exactly_right - ?|IF|as_well
exactly|precisely|is|. what|how|the_way|the_kind|the_tone|the_level ~3 i ~2 wanted|needed|meant|looking|after|hoping|mind|want|need|pictured|asked - not|?|. what i ... is|was|,
EDGE THAT is|was exactly it|right
EDGE [i] love|like|loved|liked|appreciate|adore how|the_way|what_you|that_you|your
EDGE [i] love|loved|adore it|this|that|the|these - would|to|if
i am [so] impressed|delighted|thrilled|blown_away|pleased|happy_with
is|was|. [the] *est|best|most ... i|we have [ever] read|seen|had|got|gotten|heard|used
could not have ~3 better|without_you
could not be happier|better|clearer
better than i|what_i|mine|expected|my - ?|IF|make|should
that|this|it did the trick|job
that|this fixed|solved it + THANKS
THANKS ... helped|helps|huge_help|big_help|GOOD - ?|IF|would|will|have_a|in_advance|to_know
keep it up|coming
keep up the GOOD
unless GOOD|FINE|WELL ... but|except|however|though
unless not [so|that] GOOD|FINE !at_all
"""

RULES = {"feature_request": FEATURE_REQUEST, "preference": PREFERENCE, "correction": CORRECTION, "praise": PRAISE}


def normalize(tokens: list[str]) -> list[str]:
    """Spell contractions out, and drop emphasis and the interjections that open a sentence."""
    words: list[str] = []
    for token in tokens:
        if token in EMPHASIS or (token in OPENERS and words[-1] in (".", ",")):
            continue
        words += (SPELLINGS.get(token) or SPELLINGS.get(token.replace("'", "") if "'" in token else "", token)).split()
    return words
