"""The English sentence shapes of each signal. The notation is in signals_shapes."""

FEATURE_REQUEST = """
wish|if_only [that] TOOL could|had|were|would|supported|can|knew|PAST !not - you had PAST
wish|if_only [that] there was|were|existed ~4 ABILITY
wish|if_only [that] i|we could ... you|your|here|chat|conversation|conversations|session|sessions
would ~4 WISH ... if TOOL had|were_able|supported|PAST|can - DEADLINE
would ~4 WISH ... if TOOL could - DEADLINE|take_a_look|have_a_look - could ~1 this|these|that|it|the
would ~4 WISH ... if TOOL could + directly|automatically|yourself|own|natively|sessions|someday|instead_of|without
would ~4 WISH ... if|to_have|to_be_able|to_see|to_get ... ABILITY|i_could|we_could + TOOL|your|here|chat|conversations
would be ~2 WISH to have ~4 ability|capability|mode|integration|feature - our|my|the_app|page|users
TOOL to be able to + love|like|want|need|wish|great|nice
TOOL should|ought_to|need_to|needs_to be able to - now|already - you should be able to find|see|reproduce|access
TOOL should|ought_to|need|needs|need_to|could_use|lack|lacks [have|get|offer|add|come_with] ~5 ABILITY - WH|IF|?|the
TOOL should|ought_to support|integrate|offer
EDGE feature|capability request|idea|suggestion|wish ,|for_you
EDGE wishlist|wish_list [item] ,
will|would|could|can|are TOOL ever|someday|eventually|one_day - ever PAST|wrong
when will|can|are TOOL ~2 able|support|get|gain|have_a|learn|going_to - done|finished|finish|back
will TOOL be able|getting|adding|supporting + SOMEDAY
any|there plans|plan|chance|roadmap|hope ... TOOL ~4 ever|support|ability|able|integrate|integration|gain
any|there|have plans to|for ~2 add|adding|support|supporting|let|give|integrate - our|my|we
you will ever|someday|eventually
hope ~3 TOOL ~3 can|could|will|get|gets|learn + SOMEDAY|ABILITY
shame|pity|too_bad|sucks|annoying|frustrating|bummer|unfortunate|sad [,] [that] TOOL can_not|do_not|have_no|lack|are_not
why can not TOOL !do|follow|get|listen|understand - i ASKED
ASK_FOR ~5 ABILITY ... for_you|to_you|lets_you|let_you|so_you_can|where_you|make_you
ASK_FOR ... ABILITY ... this_tool|this_assistant|the_assistant|this_chat|yourself
there should|needs_to|ought_to be ~3 ABILITY ... you|your|this_chat
TOOL get|gain|grow ~3 feature|ability|capability|support|mode + can|could|will|should TOOL
EDGE imagine|what if TOOL could
TOOL will|could|can|might ~2 support|get|gain|be_able|learn ... SOMEDAY
love|like|great|nice to see TOOL integrate|support|get|gain|offer|learn
TOOL would be [far|a_lot|way|even|so] more|better ~2 with|if
would be ~2 WISH to be able to ... you|your
any plans for ... TOOL
want|need|like|love is for you to
give TOOL ~3 ability|capability|memory
love|like|want|wanting|need|missing|wish ~3 ABILITY ... your|our_conversations|our_chats|our_conversation
you|i|we ~2 missing|miss|lack ... is ~4 ABILITY|being_able + you|your|here
your developers|devs|team|makers|creators [,] ~3 add|build|give|should|let
team|people|developers behind you ~2 add|build|give
you guys|folks|people ~2 add|build|support
you could|had|supported ... would be|save|help|make ~3 WISH|me|huge|life + if you
would|will pay|kill for|to ... TOOL|your|ABILITY
TOOL can_not|do_not_support|have_no ... would_love|wish|would_be_nice|would_be_great|need_that|need_it|should_be_able
"""

PREFERENCE = """
HENCEFORTH - ? - WH AUX - might|may|probably|likely|plan|planning|hope|will_be - i|we will|am_going !want|need|expect
HENCEFORTH + can|could|would|will you !ever|be_able
BREAK [YOU_MUST] always DO
. [YOU_MUST] always|never !mind|PAST|heard|seen|been|thought|knew|*ing|DET|END|AUX|in|on|GOOD|happy|fails|works
EDGE [you_should|you_must|and|but] never [ever] DO
want|need|like|expect you to always|never
EDGE do not ever
do not DO ... ever|anymore|any_more|ever_again|without_asking|without_my|without_checking|unless_i + EDGE do not
EDGE DO ... always|every_time|each_time|at_all_times|no_exceptions EDGE - to|be always
should|must|are_to always|never be|go|use|have|get|include|start - fix|test|check|bug|function|but|?
WHENEVER you|we|i ... EDGE [always|never|i_want|i_would_like|you_should] DO - ?|error|crashes|fails|crash|fix
EDGE WHENEVER you !LEISURE - ? - , it|you|the
EDGE DO ... WHENEVER you|i_ask|i_say|we !LEISURE
. when|if i say|ask|mention|send|paste|give|share|type|write ... , DO|i_mean|i_want|always|it_means|that_means - ONCE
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
EDGE i like to see|get|know|have ... any|every|before|first - ONCE|?
EDGE i hate|dislike|do_not_like|can_not_stand|do_not_want ... OUTPUT|when_you|emoji|emojis|ever|jargon|in_general
my|our [personal|standing|general|house|team] preference|convention|rule|policy|style|standard is|,
house|standing|ground|general|new|golden|team rule|rules|instruction|preference|style|convention ,|is|for|here
EDGE rule [of_thumb] ,
my preferred ~2 is|are
EDGE remember|keep_in_mind|bear_in_mind|note_for_later [this] that|,|i|we|my|our - ?|yesterday|ONCE
keep|bear that|this in mind
EDGE remember that|this EDGE
EDGE make it|that|this a|your|the habit|rule|default + habit|rule|your_default|you
EDGE default|stick to + OUTPUT|everything|all|always|unless|you|whenever|any
by default + EDGE [by_default] [,] DO + you|me|OUTPUT|unless_i
everything|anything|all|any|every|whatever ~2 you DO - ONCE|?|IF|you_do|you_get|you_think
EDGE unless i say|tell|ask|specify|state
EDGE DO ... unless i ~2 otherwise
EDGE in general ,|DO + EDGE [in_general] DO
EDGE no|do_not ... , ever EDGE
EDGE no more ~2 in|from|when|EDGE - ?|questions|changes|ONCE
EDGE do not DO ... all_the_time|every_time|at_the_end_of_every
EDGE use|speak|write|talk|be ~4 with|to me EDGE - ONCE|back
is|as a standing|permanent|general|hard rule|instruction|preference|order
EDGE DO ... wherever|whenever|where possible
EDGE do not [,] under any circumstances
under no circumstances
EDGE for|on|with every|each|any|all new|future ... DO
EDGE all|every|any [my|your|our] ~2 OUTPUT|code|pr|commit|reply|answer must|should|needs|need|has_to|have_to - ?|ONCE
. when *ing !DET ... , DO - ?|ONCE|error|i
EDGE DO|do_not ... when you explain|write|answer|talk|reply|review|summarise|summarize|give|draft !DET|it - ONCE|?
EDGE my default|usual ~2 is|are + use|assume|keep|stick
in|for|across|on all|any|every|each [of] [my|our|your] OUTPUT|PLACES + EDGE DO
EDGE keep|make [all] your OUTPUT
EDGE keep [all] answers|replies|responses|explanations
EDGE call|address|refer_to me !at|when|back|if|after|tomorrow|in|on|a|an|later
we always|never|only DO - ?|but|why
- . WH AUX
- says|said|saying|wrote|told_him|told_her ... always|never|HENCEFORTH
"""

CORRECTION = """
. no [no] [no] , - DECLINE
. no , i need|want|wanted|meant !to
. no [no] the|it|that|i|you|use|not|this|we|they - DECLINE
. no . !THANKS ~1 the|it|that|i|you|use|not|this|we|they - DECLINE
. no [,] no
. wrong|incorrect|not_quite|not_exactly|not_that|not_like_that|not_those|not_this|not_there|not_even_close|not_true
. close|almost|nearly|nice_try|good_try , but|except|it|the
. correction ,
BREAK [i_think|i_am_afraid] THAT|you BE [all|still|plain|a_bit|both|the|factually|dead|flat] WRONG - IF|?
BREAK that|those|these|you ~2 BE [all|still|the] WRONG - IF|?|my|i_wrote|that_i
your ~3 WORK ... WRONG|FAILS - IF|?|FINE|WELL|THANKS
the|that|those|these ~3 MADE ... WRONG|FAILS|should|swapped - IF|?|FINE|WELL|THANKS
. that|those|these [WORK] WORK ~2 WRONG|FAILS|off - IF|?|matter
your ~3 BE [all|still] WRONG|off|too - IF|kind
you ~4 BE [all|still] WRONG|off|missing|broken + the|that ~3 you PAST - IF|?
you PAST ... does_not|do_not|did_not|is_not|will_not ~1 exist|work|compile|run|match|real|parse|build|apply - IF
you ~7 the wrong|opposite - IF
you [have] got|have|had|are|were ~4 WRONG|mixed_up|confused - IF
BREAK|like|think|seems|now you [have|are|still|again|even|must_have|seem_to_have|accidentally] SLIP - IF
EDGE|but|and you [have|accidentally|only|still|even] PAST - FINE|WELL|PRAISED|RECALLED|THANKS|?|IF|once|when
you PAST ... but|instead|when_i|although|even_though + BREAK you - FINE|WELL|IF|RECALLED ... ?
BREAK you [still] did_not|have_not|never|were_not|are_not|failed_to|should_have !need|have_to|going|disappoint - IF
BREAK you were|are [not] supposed|meant|told|asked to
BREAK you keep|are_still|still|always|kept *ing|use|forget|do|get|add|put
BREAK you are *ing ... again|wrong|old|not|instead|with - IF|FINE
BREAK you are overcomplicating|overthinking|confusing|mixing|missing|ignoring|misreading|hallucinating|making_things
why did|would|have|are|do you !think|choose|pick|recommend|suggest|prefer|say|decide|use|need - curious|wondering
why did|would|have|are|do you ... when|instead|again
who told|asked|said you
did i ask|say|tell|not
did you even|not
what did|have you do|done to
how many times ~3 i
BREAK|as|like i [have] [already|specifically|explicitly] said|told_you|asked_for|asked_you|specified - IF|FINE|CHAT
BREAK i [only] meant DET|for|quoted|like|in|on
BREAK i was talking|referring|asking about|to|for - CHAT
. actually . !i|we|you|DO|AUX|WH|IF|there|while ~3 is|was|are|were|does_not|has|uses|takes|needs - ?|DECLINE|FINE
BREAK that is my|our|the old|other|previous|former
still FAILS|broken|failing|happens ... your|you - IF
EDGE we [already] talked|discussed|went_over|have_been_over|have_been_through [about] this|that EDGE
. you call that|this
EDGE careful , you
GOOD , you PAST - PRAISED|RECALLED|THANKS|WELL|?|IF - you PAST ... FINE|it|bug|issue|problem|cause
. that|this|those|these ... , i wanted|asked|gave_you|expected !to - FINE|?
, not that|this one
did not i ask|say|tell
BREAK i wanted|expected|needed ... this_is|that_is|you|these_are|got - IF|to_thank|wanted_to
. that|those|these|this is|are|was ... i need|wanted|asked|meant|said ~3 EDGE - FINE|what|how|all|exactly|?|why
i do not think that|this|it is right|correct|true|what|how
BREAK that|this|it was|is meant|supposed to - ?|but|why
BREAK you can not|should_not use|call|put|do|assume|mix
BREAK that|this is|was a|an|the outdated|old|deprecated|obsolete|opposite|WRONG
BREAK that ~2 is|are|was for ... i_am|we_are|we_use|i_use|i_need
of these|those|your ~2 do_not_exist|are_wrong|are_fake|are_made|are_dead
. it|that|the ~3 is|are ~5 rather_than|instead_of - ?|IF|better|*ing
EDGE check|look|count again , - THANKS|IF
BREAK i ASKED ... not|you|but|never - IF|FINE|CHAT
i did_not|never ask|say|tell_you|want|request|mean|asked|said|told_you|wanted|approve|approved - mean to|him|her
not|opposite_of|nothing_like ~2 what|how|where|the_one|the_way|who ~1 i|we ASKED|want|need|mean|needed|am|was
BREAK THAT is|was|are not what|how|it|the|where|my|a_real|valid|going_to_work|even - problem|end|urgent|big|fault|?
BREAK that|this|it_still [still] does_not|did_not|will_not ~1 work|fix|help|compile|answer|solve|match|exist - IF
BREAK that|those ~2 does_not|do_not exist|work|compile - IF
BREAK that ~2 was|were|got|is|has_been deprecated|removed|dropped|renamed|retired
BREAK that|this broke|made_it_worse|made_things_worse|breaks|contradicts|misses
. [it_is|that_is] still wrong|broken|failing|fails|not|the_same|getting|throwing|does_not - sure|waiting|rush
. same error|problem|result|issue|mistake END|again|as_before|after
, not !HEDGE|GOOD - ?|ONCE|TASK - EDGE when|IF ... EDGE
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
. [that_is|this_is] too long|short|formal|verbose|wordy|vague|complicated|casual|technical|stiff|many|generic
there is no such flag|option|method|function|command|endpoint|parameter|field|setting
EDGE we do_not|no_longer use ... we|it_is|use|anymore|here
thanks|great|nice|wonderful|brilliant|perfect ~2 , now ~5 broken|nothing|fails|gone|crashes|down|not
thanks|job for|on deleting|breaking|wiping|ignoring|nothing|ruining|overwriting
- i|we was|were|am|got_it|got_that wrong|mistaken
- says|saying|tell_him|tell_her|tell_them ~2 you|it|that
- my bad|mistake|fault|typo|error EDGE
- i misspoke|mistyped|gave_you|misread|forgot
"""

PRAISE = """
EDGE [what_a|what_an|some|such_a|such_an] GOOD|clean [GOOD] WORK|REVIEW - IF
BREAK that|this is|was [such] a|an|some GOOD|clean|clear [GOOD] WORK|REVIEW - IF
. [that_is|this_is] GOOD !MOVING_ON EDGE - . good|nice|great|neat|solid|smart|useful|helpful EDGE
. great|nice|neat [,|.] THANKS|that_worked|it_works|that_works|that_did
EDGE well|nicely|beautifully|perfectly|brilliantly done|put|written|explained|spotted|played|handled|said
EDGE CHEER
BREAK THAT BE [so|a_lot|way|far|now] FINE - ?|IF|to|enough|for_now - BE good|clear EDGE
BREAK THAT reads|flows|came_out|turned_out [so] well|better
loved|liked|loves|love ~3 MADE
BREAK you make|made ~2 look|seem|so easy|simple
your|that|this|the|these|those ~3 WORK ~2 BE [so|way|far|a] FINE - ?|IF|to|enough|my|should
your ~3 BE [so|way|far|a] FINE - ?|IF
you PAST ~3 BE [so|way|far|a] FINE - ?|IF
works|worked|runs|ran|fits|reads|turned_out|came_out [it|that] WELL - ?|IF|locally|on_my|until|yesterday|should|when
BREAK [you] [have] nailed|crushed|aced|smashed|killed_it|outdid|outdone
you|your|that|this|it ~2 saved_me|saved_my|saved_us|made_my_day
BREAK you rock|rule|legend
BREAK you are|have_been [a|an|the|so] GOOD|lifesaver|life_saver|star|legend|best|wizard|hero|champ|getting_good - to
you did|handled|explained|have_done|are_doing|got|wrote ~4 GOOD|well|WELL|exactly_right - ?|IF|as_well
exactly|precisely|is|. what|how|the_way|the_kind|the_tone|the_level ~3 i ~2 HOPED - not|? - . what i ... is|,
EDGE THAT is|was exactly it|right
EDGE [i] love|like|loved|liked|appreciate|adore how|the_way|what_you|that_you|your
EDGE [i] love|loved|adore it|this|that EDGE
EDGE [i] love|loved|adore this|that|the|these ~2 WORK|REVIEW|structure|wording|tone|design|layout
i am [so] impressed|delighted|thrilled|blown_away|pleased|happy_with
is_the|was_the|. *est|best|most ... i|we have [ever] read|seen|had|got|gotten|heard|used
could not have ~3 better|without_you
could not be happier|better|clearer
could not ask for more|better
better than i|what_i|mine|expected|my - ?|IF|make|should
that|this|it did the trick|job
that|this fixed|solved it + THANKS
THANKS ... helped|huge_help|big_help|GOOD - ?|IF|would|will|have_a|in_advance|to_know|sounds_good|all_good
keep it up|coming
that|this|you made ~3 click|sense_at_last|clear
THANKS ... without_a_hitch|flawlessly|smoothly|finally_get|finally_understand - ?|IF|hope
MADE ... , GOOD EDGE
keep up the GOOD
- GOOD|FINE|WELL ... but|except|however|though
- not [so|that] GOOD|FINE !at_all
"""

RULES = {"feature_request": FEATURE_REQUEST, "preference": PREFERENCE, "correction": CORRECTION, "praise": PRAISE}
