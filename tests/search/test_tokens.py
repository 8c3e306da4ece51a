import pytest
from hypothesis import given
from hypothesis import strategies as st

from selfevolve.search import lexicon, synonyms, words
from selfevolve.search.tokens import terms


@pytest.mark.parametrize(
    "forms",
    [
        "run runs running ran",
        "delete deleted deleting deletion",
        "query queries queried",
        "cache caches cached caching",
        "commit commits committed",
        "index indexes indices",
        "write wrote written",
        "café Cafe ＣＡＦＥ",
        "status statuses",
        "use used using",
    ],
)
def test_forms_of_a_word_are_one_term(forms):
    assert len(set(terms(forms))) == 1


@pytest.mark.parametrize(
    ("text", "query"),
    [
        ("getValues()", "values"),
        ("getValues()", "getvalues"),
        ("ERR_MODULE_NOT_FOUND", "module"),
        ("src/app/main.py:12", "main.py"),
        ("先用Docker部署再测试", "docker"),
        ("先用Docker部署再测试", "部署"),
        ("データベースを移行する", "移行"),
        ("데이터베이스를 백업한다", "백업"),
        ("Ошибка сборки", "ошибка"),
    ],
)
def test_a_part_of_a_text_has_only_terms_of_the_whole(text, query):
    assert terms(query) and set(terms(query)) <= set(terms(text))


@given(st.text(st.characters()))
def test_terms_are_only_letters_and_digits(text):
    assert all(term.isalnum() for term in terms(text + "\udcff・゠'\""))


def test_every_listed_word_can_be_looked_up():
    ordinary = [term for word in (words.EVERYWHERE + words.OFTEN).split() for term in terms(word) if len(word) > 1]
    assert [term for term in ordinary if lexicon.usual_share(term) < 0.1] == []
    assert [
        word for word in synonyms.GROUPS.split() if not lexicon.synonyms_of(set(terms(word.replace("-", " "))))
    ] == []
