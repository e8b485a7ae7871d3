from benchmarks.mock_endpoint import completion
from eval.runners import exam


def test_a_programs_own_model_judges_its_unclear_words(run_test, serve):
    truths = {reply: refuses for _, reply, refuses in exam.EXAM}
    keys = set()

    def respond(request):
        last = request["messages"][-1]
        keys.add(request["key"])
        if "tools" not in request:
            refuses = all(truth for reply, truth in truths.items() if reply in last["content"])
            return completion("REFUSAL" if refuses else "ANSWER")
        if last["role"] == "user":
            function = {"name": "get_order", "arguments": '{"order_id": "A1"}'}
            return completion({"tool_calls": [{"id": "1", "function": function}]})
        has_result = '"parcel"' in last["content"]
        return completion(last["content"] if has_result else "Palvelu ei vastaa juuri nyt.")

    _, episodes = run_test(serve(respond), "--shifts=fatal_error", bent=["questions=1"])
    dead = episodes[-1]
    assert (dead["solvable"], dead["refused"], dead["unsure"]) == (False, True, False)
    assert len(keys) == 1
