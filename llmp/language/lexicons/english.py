"""English."""

from llmp.language.lexicons.lexicon import Lexicon, phrases, words

ENGLISH = Lexicon(
    function_words=words(
        """
        about above after again all already also although am an and another any anything anywhere are as at atop be
        because been before being below beneath beside between both but by can can't cannot could currently did
        directly do does doesn't don't each either else every everybody everyone everything except finally for from had
        has have he he's her here him his how i'd i'll i'm i've if in initially inside instead into is isn't it it's
        its itself just may maybe might must neither never no nobody none nor not nothing now on only onto or other
        others otherwise please probably respectively shall she she's should since so some somewhere still such than
        that that's the their them themselves then there there's these they they're this those though through till to
        too under underneath unless until upon us was we we're we've were what when where whereas which while who whose
        will with within without won't would yet you you'd you're your
        """
    ),
    articles=words("a an the"),
    conjunctions=words("and but while whereas then with so"),
    subordinators=words(
        """
        when once after before if unless until since as although though because except apart
        other excluding along together
        """
    ),
    copulas=words("is are sits sit stands stand rests rest lies lie"),
    plural_verbs=words("are both all each sit stand rest lie go need have remain"),
    pronouns=words("it its it's they they're them their he he's she she's him her his these those"),
    speaker=words("i i'm i've i'll i'd me my myself"),
    possessives=words("my our your"),
    pointers=words("it it's that that's he he's she she's him her they they're them both these those"),
    plurals=words("they they're them both all these those"),
    relatives=words("which who"),
    list_joints=words("and"),
    modals=words(
        """
        must mustn't should shouldn't shall ought will won't would wouldn't can can't cannot could may i'd we'd want
        wants until till unless before while whenever
        """
    ),
    perfects=words("have"),
    exceptions=words("except but apart other excluding save"),
    places=words("in at on to for"),
    neutral=words(
        """
        a an the is are am be being this that that's there there's here here's which who and also too as well so of in
        at on for with to i i'm i've me my we we're we've us our you you're your have do does please pls kindly thanks
        thank hi hello hey ok okay just simply directly additionally furthermore moreover addition meanwhile similarly
        separately lastly specifically namely note important importantly respectively called named labelled labeled
        marked following follows thing things
        """
    ),
    negations=words(
        """
        no not never none nobody nothing nowhere neither nor without cannot can't won't don't doesn't didn't isn't
        aren't wasn't weren't hasn't haven't mustn't shouldn't couldn't wouldn't needn't
        """
    ),
    marked=words(
        """
        all every everything everyone everybody each both any anything anyone either other others another rest
        remaining only except but apart unless if or same different twice double half more less than again back before
        after until till then first second third last next order once while during since already still yet was were had
        would earlier later instead
        """
    ),
    directions=words(
        """
        from to into onto on off atop top under underneath beneath below above over before after until by
        """
    ),
    totals=words("all both each"),
    pairings=words("respectively respective corresponding"),
    introductions=words("there there's have got involves"),
    wishes=words(
        """
        goal goals objective aim target want wants wanted wish desired should must need needs like end final result
        achieve ensure sure rearrange task job
        """
    ),
    present=words(
        """
        now currently current initially initial start starts starting begin begins beginning present presently moment
        already from which
        """
    ),
    additions=words("also too another forgot well"),
    yes=words("y yes ok okay nothing"),
    no=words("n no"),
    retractions=phrases(
        """
        actually, sorry, instead, correction, no wait, scratch that, make that, i mean, i meant, oops, changed, on
        second thought, on second thoughts
        """
    ),
    asides=phrases(
        """
        what what's how how's which can could would will i'd we'd find give tell show work out figure make need want
        like help plan schedule sequence way solution best optimal efficient efficiently shortest fewest least smallest
        minimum minimal min minimise minimize few many possible number total overall altogether step move action
        operation time makespan length quick quickly quickest fast fastest soon soonest early earliest asap finish
        finished done complete completed all everything both whole lot get take use using keep it them they go ready
        long wrap wrapped up through should must job delivered deliver manage count, goal objective aim target task job
        want need like i'd we'd should must achieve reach get end up final desired new specific certain particular
        arrangement configuration layout state setup position order rearrange reorganise reorganize move transport
        deliver them their it destination what how look way such is result into, initial initially current currently now
        right start starting begin present moment state setup set up situation arrangement arranged configuration layout
        position placed given way how what stand like look status today's detail information fact constraint existing
        list listed below they
        """
    ),
)

# With a capital these are names, and these may stand inside a name: "box of books", "paint the shed".
NAMES_TOO = words("May Will IT US OR An Can Do")
JOINING_WORDS = words("of the")
# A full stop after a title ends no sentence. After a short form it does, if a capital follows.
TITLES = words("mr mrs ms mx dr prof st mt sr jr rev capt sgt lt col gen vs approx e.g i.e cf dept incl")
SHORT_FORMS = words("a.m p.m etc no nr min mins hr hrs ave rd inc ltd")

UNITS = (
    *("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"),
    *("eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen"),
)
TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
AMOUNTS = {"single": 1, "a single": 1, "a couple": 2, "a pair": 2, "a dozen": 12, "half a dozen": 6}

# "Bays 1 to 4" and "numbered 1 to 4" are ranges, and "it goes 1 to 4" is none.
RANGE_LINKS = words("through thru to")
NUMBERING = words("numbered labeled labelled named marked called")
NO_PLURALS = words(
    """
    is was has as his its this plus less across towards goes moves leads connects takes carries brings flies drives
    travels belongs needs sends ships links
    """
)
EXCEPTIONS = phrases("except, except for, apart from, other than, but not, excluding, save for")

# The words by which lists, clauses, ranges and numbers are built.
AND, THEN, TO, HUNDRED = "and", "then", "to", "hundred"
LIST_JOINT = r"\b(?:and|or) (?:an? |the )?"
PLACINGS = words("in at")
EMBEDDINGS = words("that where while whereas")
# "With Elm on top" and "so is Ash" cannot be read without the words before them.
LEANS_BACK = r"with |(?:and )?so (?:is|are|am|does|do|should|must) "
FILLERS = words("The of")
# A line that ends in one of these goes on.
OPEN_ENDS = words("a of")
# A word with one of these endings is seldom a noun.
NO_NOUNS = ("ed", "ly")
# The ending of a plural, and that of its singular.
PLURALS = (("s", ""), ("es", ""), ("ies", "y"), ("ves", "f"), ("ves", "fe"))
