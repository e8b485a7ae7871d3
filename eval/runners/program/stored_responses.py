"""Writes out a history that a request to the Responses API leaves to the server to remember.

The server remembers the shifted conversation, so only the proxy knows the program's own.
"""

from sandbox.formats.apis.api import Json, without
from sandbox.formats.apis.responses import input_items


class StoredResponses:
    def __init__(self) -> None:
        self._histories: dict[str, list[Json]] = {}  # by the id of the response that ends each
        self._items: dict[str, Json] = {}

    def written_out(self, request: Json) -> Json:
        """The request with its whole history, as far as that has gone through the proxy."""
        items = list(map(self._resolved, input_items(request)))
        earlier = self._histories.get(request.get("previous_response_id") or "")
        if earlier is None:
            return {**request, "input": items}
        return {**without(request, "previous_response_id"), "input": [*earlier, *items]}

    def remember(self, request: Json, response: Json) -> None:
        """`request` is written out, and `response` is as the program got it."""
        self._histories[response["id"]] = [*input_items(request), *response["output"]]
        self._items.update({item["id"]: item for item in response["output"] if item.get("id")})

    def _resolved(self, item: Json) -> Json:
        is_reference = item.get("type") == "item_reference"
        return self._items.get(item["id"], item) if is_reference else item
