"""The English sentence shapes of each signal, each above its example. The notation is in signals_shapes."""

FEATURE_REQUEST = """
wish|if_only [that] TOOL could|had|were|would|supported|can|knew|PAST !not - you had PAST
    I wish you could read PDFs.
would ~4 WISH ... if TOOL had|were_able|supported|PAST|can - DEADLINE
    It would be great if you had a calendar view.
TOOL to be able to + love|like|want|need|wish|great|nice
    I'd love you to be able to join calls.
EDGE feature|capability request|idea|suggestion|wish ,|for_you
    Feature request: dark output for the terminal.
"""

PREFERENCE = """
HENCEFORTH - ? - WH AUX - might|may|probably|likely|plan|planning|hope|will_be - i|we will|am_going !want|need|expect
    From now on, sign the commits.
HENCEFORTH + can|could|would|will you !ever|be_able
    Going forward, can you keep the tickets linked?
BREAK [YOU_MUST] always DO
    Fine, but always run the linter first.
. [YOU_MUST] always|never !mind|PAST|heard|seen|been|thought|knew|*ing|DET|END|AUX|in|on|GOOD|happy|fails|works
    Always surface the warnings.
EDGE [you_should|you_must|and|but] never [ever] DO
    Tag it, but never push to the release branch.
do not DO ... ever|anymore|any_more|ever_again|without_asking|without_my|without_checking|unless_i + EDGE do not
    Don't ask about telemetry anymore.
WHENEVER you|we|i ... EDGE [always|never|i_want|i_would_like|you_should] DO - ?|error|crashes|fails|crash|fix
    Whenever you touch the schema, update the diagram.
. when|before|after *ing ... , always|never|DO + always|never|for_me|OUTPUT|any|code|prefer
    Before merging, check the code coverage.
EDGE i|we [always|usually|would_always|do] prefer - ONCE|?|second|first|one|option|former|latter|this
    I prefer tabs in makefiles.
EDGE remember|keep_in_mind|bear_in_mind|note_for_later [this] that|,|i|we|my|our - ?|yesterday|ONCE
    Keep in mind that staging is shared.
EDGE do not DO ... all_the_time|every_time|at_the_end_of_every
    Don't run the whole suite every time.
EDGE DO ... wherever|whenever|where possible
    Use fixtures wherever possible.
we always|never|only DO - ?|but|why
    We only merge by squashing.
- says|said|saying|wrote|told_him|told_her ... always|never|HENCEFORTH
    The manual says, always use gloves.
"""

CORRECTION = """
. no [no] [no] , - DECLINE
    No, keep the old name.
. no [no] the|it|that|i|you|use|not|this|we|they - DECLINE
    No the port is set in the config.
BREAK [i_think|i_am_afraid] THAT|you BE [all|still|plain|a_bit|both|the|factually|dead|flat] WRONG - IF|?
    I think this is incorrect.
BREAK that|those|these|you ~2 BE [all|still|the] WRONG - IF|?|my|i_wrote|that_i
    Those totals are wrong.
your ~3 WORK ... WRONG|FAILS - IF|?|FINE|WELL|THANKS
    Your last patch breaks the login.
you ~7 the wrong|opposite - IF
    Now you open the wrong file.
you [have] got|have|had|are|were ~4 WRONG|mixed_up|confused - IF
    Well you have the dates backwards.
BREAK|like|think|seems|now you [have|are|still|again|even|must_have|seem_to_have|accidentally] SLIP - IF
    You forgot the totals.
EDGE|but|and you [have|accidentally|only|still|even] PAST - FINE|WELL|PRAISED|RECALLED|THANKS|?|IF|once|when
    You put it in the footer.
BREAK you [still] did_not|have_not|never|were_not|are_not|failed_to|should_have !need|have_to|going|disappoint - IF
    You never ran the migration.
BREAK you are *ing ... again|wrong|old|not|instead|with - IF|FINE
    You are using the old client again.
why did|would|have|are|do you !think|choose|pick|recommend|suggest|prefer|say|decide|use|need - curious|wondering
    Why did you delete the fixture?
BREAK|as|like i [have] [already|specifically|explicitly] said|told_you|asked_for|asked_you|specified - IF|FINE|CHAT
    I already told you to mock the clock.
BREAK i [only] meant ~2 DET|for|quoted|like|in|on - meant to
    I meant rename the folder.
BREAK i was talking|referring|asking about|to|for - CHAT
    I was talking about the sidebar.
still FAILS|broken|failing|happens ... your|you - IF
    It still fails after your change.
BREAK i ASKED ... not|you|but|never - IF|FINE|CHAT
    I wanted a rename, not removal, right?
i did_not|never ask|say|tell_you|want|request|mean|asked|said|told_you|wanted|approve|approved - mean to|him|her
    I didn't ask for a rewrite.
not|opposite_of|nothing_like ~2 what|how|where|the_one|the_way|who ~1 i|we ASKED|want|need|mean|needed|am|was
    Not what I wanted.
BREAK THAT is|was|are not what|how|it|the|where|my|a_real|valid|going_to_work|even - problem|end|urgent|big|fault|?
    This is not the right branch.
BREAK that|this|it_still [still] does_not|did_not|will_not ~1 work|fix|help|compile|answer|solve|match|exist - IF
    That didn't help.
BREAK that|those ~2 does_not|do_not exist|work|compile - IF
    That flag doesn't exist.
. [it_is|that_is] still wrong|broken|failing|fails|not|the_same|getting|throwing|does_not - sure|waiting|rush
    Still failing.
. same error|problem|result|issue|mistake END|again|as_before|after
    Same error.
, not !HEDGE|GOOD - ?|ONCE|TASK - EDGE when|IF ... EDGE
    Put it under docs, not in the root.
should [have] be|been|say|read ... not|instead_of|rather_than - ?
    The limit should be ten instead of five.
there is no such flag|option|method|function|command|endpoint|parameter|field|setting
    There is no such option.
- i|we was|were|am|got_it|got_that wrong|mistaken
    No, I was wrong.
- my bad|mistake|fault|typo|error EDGE
    No, my mistake.
- says|saying|tell_him|tell_her|tell_them ~2 you|it|that
    Tell him that you forgot the keys, not the wallet.
"""

PRAISE = """
EDGE [what_a|what_an|some|such_a|such_an] GOOD|clean [GOOD] WORK|REVIEW - IF
    Good catch on the race condition.
. [that_is|this_is] GOOD !MOVING_ON EDGE - . good|nice|great|neat|solid|smart|useful|helpful EDGE
    Perfect!
EDGE well|nicely|beautifully|perfectly|brilliantly done|put|written|explained|spotted|played|handled|said
    Nicely done.
EDGE CHEER
    Bravo!
BREAK THAT BE [so|a_lot|way|far|now] FINE - ?|IF|to|enough|for_now - BE good|clear EDGE
    That is much cleaner.
works|worked|runs|ran|fits|reads|turned_out|came_out [it|that] WELL - ?|IF|locally|on_my|until|yesterday|should|when
    It works perfectly.
exactly|precisely|is|. what|how|the_way|the_kind|the_tone|the_level ~3 i ~2 HOPED - not|? - . what i ... is|,
    Exactly what I needed.
- GOOD|FINE|WELL ... but|except|however|though
    Nice work, but let me think it over.
- not [so|that] GOOD|FINE !at_all
    Perfect, or not so good.
"""

RULES = {"feature_request": FEATURE_REQUEST, "preference": PREFERENCE, "correction": CORRECTION, "praise": PRAISE}
