from debater.checks.quotations import misquoted, without_misquotations


def test_a_quotation_may_differ_in_quotes_and_ligatures_but_not_in_a_not():
    source = ["The town’s ﬁrst bridge did not fail."]
    assert misquoted("It says “the town's first bridge did not fail”.", source) == []
    assert misquoted('It says "first bridge did fail".', source) == ["first bridge did fail"]


def test_a_quotation_cannot_run_from_one_source_into_the_next():
    sources = ["Nobody thinks the bridge", "will fall this year."]
    assert misquoted('They say "the bridge will fall".', sources) == ["the bridge will fall"]


def test_only_the_sentence_with_the_false_quotation_is_taken_out():
    text = 'They say "the ferry sinks". They say "the ferry is slow".'
    assert without_misquotations(text, ["The ferry is slow."]) == 'They say "the ferry is slow".'
