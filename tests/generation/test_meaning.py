import pytest
from hypothesis import given
from hypothesis import strategies as st

from generation.meaning import MR, MRError, parse_mr

attributes = st.from_regex(r"[a-z][a-zA-Z_]{0,6}( [a-z]{1,6})?", fullmatch=True)
values = st.text(st.characters(exclude_characters="[]"), max_size=20).map(
    lambda value: " ".join(value.split())
)


@given(
    pairs=st.lists(st.tuples(attributes, values), min_size=1, max_size=6),
    separator=st.sampled_from([", ", ",", " ", " ,\n", "; "]),
    act=st.sampled_from([None, "inform", "give_opinion"]),
)
def test_an_mr_comes_back_as_it_was_written(pairs, separator, act):
    body = separator.join(f"{attribute}[{value}]" for attribute, value in pairs)
    assert parse_mr(f"{act}({body})" if act else body) == MR(tuple(pairs), act)


@given(st.text("ab[](), ", max_size=20))
def test_any_text_is_read_in_full_or_refused(text):
    try:
        mr = parse_mr(text)
    except MRError as error:
        assert "attribute[value]" in str(error)
    else:
        read = (mr.act or "") + "".join(attribute + value for attribute, value in mr.pairs)
        assert list(filter(str.isalpha, read)) == list(filter(str.isalpha, text))


def test_a_value_may_hold_commas_and_brackets():
    assert parse_mr("name[Bar [One], Too]").pairs == (("name", "Bar [One], Too"),)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("name[Zed], food[Thai", r"at 'food\[Thai'"),
        ("", "An MR looks like"),
        pytest.param("a[b]" * 2000, "may have 5,000 characters", id="long"),
    ],
)
def test_a_bad_mr_gets_its_cause(text, cause):
    with pytest.raises(MRError, match=cause):
        parse_mr(text)
