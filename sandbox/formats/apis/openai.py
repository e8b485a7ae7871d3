"""What OpenAI's two APIs have in common: their servers, and the form of `tool_choice`."""

import abc

from sandbox.formats.apis.api import Api, Choice, Json, Provider, is_function, name_of, without

_PROVIDERS = (
    Provider("openai", ("OPENAI_BASE_URL", "OPENAI_API_BASE"), "https://api.openai.com/v1", "/v1"),
    Provider(
        "azure",
        ("AZURE_OPENAI_ENDPOINT", "AZURE_API_BASE"),
        repeated=r"/openai/deployments/[^/]+|(/openai)?/v1",
        clashes_with=("OPENAI_API_BASE",),  # in LangChain
    ),
)


class OpenAiApi(Api):
    providers = _PROVIDERS
    most_tools = 128

    @abc.abstractmethod
    def naming(self, name: str) -> Json:
        """The entry of a `tool_choice` that names a function."""

    def choice(self, request: Json) -> Choice:
        given = request.get("tool_choice")
        if not isinstance(given, dict):
            return Choice(must_call=given == "required")
        if given.get("type") == "allowed_tools":
            rule = given.get("allowed_tools", given)
            allowed = tuple(map(name_of, filter(is_function, rule["tools"])))
            return Choice(rule.get("mode") == "required", allowed=allowed)
        return Choice(True, forced=name_of(given)) if is_function(given) else Choice(True)

    def with_choice(self, request: Json, choice: Choice) -> Json:
        given = request["tool_choice"]
        if choice.forced:
            return {**request, "tool_choice": {**given, **self.naming(choice.forced)}}
        if choice.allowed is None:
            return without(request, "tool_choice")
        rule = given.get("allowed_tools", given)
        others = [entry for entry in rule["tools"] if not is_function(entry)]
        tools = [*map(self.naming, choice.allowed), *others]
        rule = {**rule, "mode": "required" if choice.must_call else "auto", "tools": tools}
        written = {**given, "allowed_tools": rule} if "allowed_tools" in given else rule
        return {**request, "tool_choice": written if tools else "none"}
