from tests.lsp.wire import Wire, at

URI = "untitled:loop"
PROGRAM = """\
func.func @f(%n: i32, %go: i1) -> i32 {
	cf.br ^loop(%n: i32)
^loop(%i: i32):
	%next = arith.addi %i, %i : i32
	cf.br-cond %go, ^loop(%next: i32), ^done
^done:
	func.return %next : i32
}
"""


def starts(ranges):
    return [(each["start"]["line"], each["start"]["character"]) for each in ranges]


def test_a_register_has_a_tree_of_sources_and_one_of_uses():
    with Wire() as wire:
        wire.open(URI, PROGRAM)

        def calls(method, end, item):
            found = wire.request(f"callHierarchy/{method}", {"item": item})["result"]
            return {each[end]["name"]: (each[end], starts(each["fromRanges"])) for each in found}

        (item,) = wire.request("textDocument/prepareCallHierarchy", at(URI, 3, 21))["result"]
        assert (item["name"], item["detail"]) == ("%i", "^loop(%i: i32):")
        sources = calls("incomingCalls", "from", item)
        assert {name: rows for name, (_, rows) in sources.items()} == {
            "%n": [(0, 13)],
            "%next": [(3, 1)],
        }
        following, places = calls("outgoingCalls", "to", item)["%next"]
        assert places == [(3, 20), (3, 24)]
        fed = calls("outgoingCalls", "to", following)
        assert list(fed) == ["%i", "func.return"]
        assert calls("outgoingCalls", "to", fed["func.return"][0]) == {}


def test_definition_goes_from_a_use_to_the_parameter_and_on_to_its_values():
    with Wire() as wire:
        wire.open(URI, PROGRAM)
        parameter = wire.request("textDocument/definition", at(URI, 3, 21))["result"]
        assert starts([parameter["range"]]) == [(2, 6)]
        values = wire.request("textDocument/definition", at(URI, 2, 6))["result"]
        assert starts(each["range"] for each in values) == [(1, 13), (4, 23)]


def test_the_result_of_a_lambda_is_followed_as_a_value():
    with Wire() as wire:
        wire.open(URI, "%a = toy.a\n%f = ivy.lambda (%own = %a) : () -> void {\n}\ntoy.use %f")
        (item,) = wire.request("textDocument/prepareCallHierarchy", at(URI, 1, 0))["result"]
        (source,) = wire.request("callHierarchy/incomingCalls", {"item": item})["result"]
        (use,) = wire.request("callHierarchy/outgoingCalls", {"item": item})["result"]
        assert (source["from"]["name"], use["to"]["name"]) == ("%a", "toy.use")
