"""Words that name nothing in particular, however often the notes use them.

A workspace can't teach this: in a small one `data` is as rare as `Nightowl`. Nouns that a project
may well be about (pool, invoice, cache, session) are left out on purpose.
"""

from functools import lru_cache

from memls_engine.text.english import IRREGULAR_FORMS, STOP_WORDS
from memls_engine.text.terms import split_identifier

_KEYWORDS = """
    abstract alignas and as asm assert async auto await base begin bigint bool boolean break byte
    case catch chan char checked class cls const constexpr constructor continue crate debugger
    decimal declare def default defer define del delegate delete do done double dyn elif else elseif
    elsif end endif ensure enum esac except explicit export extends extern fallthrough false final
    finally float fn for foreach friend from func function global go goto if ifdef ifndef impl
    implements implicit import in include infer inline instanceof int interface internal is keyof
    lambda let local long loop match mod module move mut mutable namespace nan native never new nil
    noexcept none nonlocal not null nullptr number object operator or out override package partial
    pass pragma private protected pub public raise range readonly redo ref register require rescue
    return rune satisfies sealed select self short signed sizeof static str string struct super
    switch symbol synchronized template then this throw trait transient true try type typedef
    typename typeof uint undefined union unknown unless unsafe unsigned until use using usize val
    var virtual void volatile when where while with yield
"""

_NAMES_IN_CODE = """
    abs acc action add addr app append apply arg argc argument argv arr array attr attribute bar baz
    bind bit block body box buf buffer build builder call callable callback caller cb cfg character
    check child chunk clear client clone close cmd cnt code col collection column command common
    component concat conf config configuration conn console constant container content context copy
    core count counter create ctx cur curr current data date db debug desc description dest detail
    dict dictionary dir directory doc document dst dump elem element emit empty entity entry
    enumerate env eq equal err error event evt ex exc exception exec execute exist exit expect expr
    expression ext extend extra factory fd field file filter find first flag fmt folder foo format
    fp fs get handle handler hash head helper id idx impl index info init initial initialize inner
    input insert instance integer io isinstance item iter iterable iterator join json key kind kw
    kwarg label last left len length level lhs lib library line list load log logger lower main
    manager map mapping math max maximum member message meta metadata method min minimum mode model
    msg name next node num obj offset ok old op open operation opt option optional os other outer
    output pair param parameter parent parse part path payload pop pos position prefix prev previous
    print printf println process prop property proto prototype ptr push put read reader record
    reduce regex remove replace repr req request res reset resp response result ret rhs right root
    row run send seq sequence server service set setting setup size slice sort source spec split src
    start state statement status std step stop strip suffix sum sys table target temp test text time
    title tmp todo top total tuple txt uri url update upper user util utility value variable vec
    vector version view warn warning wrap wrapper write writer zip
    console_log file_name file_path for_each get_attr has_attr index_of is_empty key_error set_attr
    starts_with ends_with to_string type_error value_error value_of class_name user_id
    assertion_error attribute_error import_error index_error os_error range_error runtime_error
    set_timeout clear_timeout array_buffer array_list hash_map hash_set unique_ptr shared_ptr
    iterable awaitable promise async_iterable async_iterator date_time
"""

_ENGLISH = """
    able above accept according across act active actual actually additional adjust again against
    ago agree ahead allow almost alone along already alternative although always among amount
    another answer anymore anyone anything anyway apart appear approach appropriate area around
    arrive ask aspect assume attempt automatic automatically available avoid aware away back
    background bad basic basically because become behavior behaviour behind believe below benefit
    beside best better between beyond big bottom brief bring broad cannot care careful carry cause
    certain chance change choice choose clean clearly combine come compare complete completely
    complex concept concern conclusion condition consequence consider consist contain control
    correct correctly cost course cover currently custom cut day deal decide decision deep
    definition depend describe design detailed determine differ difference different difficult
    direct directly disable discuss display down drop due early easily easy edit effect eight either
    enable enough enter entire entirely especially etc even eventually ever every everyone
    everything exact exactly example expected explain fact fail fair fall far fast feature feel few
    figure fill fine finish fit five fix follow force forget form forward four free front full fully
    further future general generally generate give goal going gone good great group grow guess guide
    half hand happen happy hard hear heavy hello help helpful hide high hit hold hope hour however
    idea ignore immediately important improve increase indeed information inside install
    installation instead intend interesting introduce introduction invalid involve issue itself just
    keep know large late later latest lead learn least leave less lesson like likely limit little
    live look lose lot low made major make manage manual many mark matter maybe mean meet mention
    middle mind minor minute miss modify moment month more morning most mostly much multiple myself
    near nearly necessary need neither nice night nine nobody normal normally note nothing notice
    now obvious occur off offer often okay once one only onto order original otherwise outside over
    overview own page particular past people per perform perhaps period person pick piece place
    plain plan play please plus point possible possibly prefer prepare present pretty prevent
    probably problem produce program project proper properly provide purpose question quick quickly
    quite rather reach ready real really reason receive recent recently recommend refer reference
    regular relate relevant rely remain remember repeat report represent requirement rest rule safe
    same save say second section see seem sense separate serve seven several share show side similar
    simple simply since single situation six skip slow small solution solve somebody someone
    something sometimes somewhere soon special specific specify spend stand standard stay still
    store strong stuff subject succeed success successful suggest summary support suppose sure
    system take talk team tell ten term thank themselves therefore thing think third though three
    through thus tiny tip today together tomorrow tool topic toward touch treat trouble turn twice
    two typical typically under understand unique unlike upon usage useful usual usually valid
    various versus via wait walk want watch way week welcome well went whatever whenever whole wide
    within without word work world worse worth wrong year yes yesterday yet yourself zero
    access advantage alternative appendix backward benefit contents desirable disadvantage drawback
    explanation faq history implement implementation license may motivation rationale
    一个 一些 不是 不能 他们 但是 使用 可以 因为 如何 如果 已经 我们 所以 数据 文件 方法 时候 没有
    这个 这样 进行 通过 问题 需要 什么 以及 或者 例如 说明 注意 内容 结果
    これ それ ここ こと もの ため よう する した して します です ます ある いる ない から
    まで ついて データ 場合 問題 必要 하는 있는 있다 없다 그리고 하지만 데이터 사용 문제
"""

_EVERYDAY = STOP_WORDS | {
    word.replace("_", "")
    for words in (_KEYWORDS, _NAMES_IN_CODE, _ENGLISH)
    for word in words.split()
}
_ENDINGS = (
    ("s", ""),
    ("es", ""),
    ("ies", "y"),
    ("ied", "y"),
    ("ed", ""),
    ("ed", "e"),
    ("ing", ""),
    ("ing", "e"),
    ("ly", ""),
)


@lru_cache(maxsize=4096)
def is_everyday(name: str) -> bool:
    """Whether a word or an identifier is one that any project might use for anything."""
    parts = [part for part in split_identifier(name) if not part.isdigit()]
    word = "".join(parts)
    if len(word) < 2 or (len(word) == 2 and word.isascii() and not name.isupper()):
        return True
    return any(form in _EVERYDAY for form in _base_forms(word))


def _base_forms(word: str) -> list[str]:
    """What a word may be an inflection of. A stemmer goes too far: `Redis` is not `red`."""
    forms = [word, IRREGULAR_FORMS.get(word, word)]
    for ending, restored in _ENDINGS:
        base = word.removesuffix(ending)
        if base != word and len(base) >= 2:
            forms.append(base + restored)
            if base[-1] == base[-2] and ending in ("ed", "ing"):  # stopped, running
                forms.append(base[:-1])
    return forms
