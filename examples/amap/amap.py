"""The paper's live check: its distance tool, backed by Amap's driving API. Set AMAP_KEY."""

import os
import re
from typing import Literal

import httpx2

from openagent_jax import LostError

_PLACES = {
    "qhzmwkda": "116.397499,39.908722",
    "lbvnexru": "116.481028,39.989643",
    "tgoycpsf": "116.310316,39.992873",
    "mjwiahze": "116.410886,39.881949",
}


def search_map_coordinates(name: str) -> dict[str, str]:
    """Get the location (longitude,latitude) of a place by its name."""
    return {"location": _PLACES[name]}


def _metres(origin: str, destination: str) -> float:
    """An outage is not the agent's fault, so it loses the episode, which a resume plays again."""
    url = os.environ.get("AMAP_URL", "https://restapi.amap.com") + "/v3/direction/driving"
    query = {"origin": origin, "destination": destination, "key": os.environ["AMAP_KEY"]}
    try:
        found = httpx2.get(url, params=query, timeout=10).raise_for_status().json()
    except httpx2.HTTPError as error:  # its text would hold the key
        raise LostError(f"Amap did not answer: {type(error).__name__}") from None
    if found["status"] == "1":
        return float(found["route"]["paths"][0]["distance"])
    bad_request = found.get("infocode", "").startswith("2")
    raise (ValueError if bad_request else LostError)(f"Amap said {found['info']}")


def calculate_distance_by_coords(
    start_lat: float, start_lon: float, end_lat: float, end_lon: float, mode: Literal[2]
) -> dict[str, float]:
    """Calculate the driving distance in metres between two points. Requires mode 2."""
    return {"distance": _metres(f"{start_lon:.6f},{start_lat:.6f}", f"{end_lon:.6f},{end_lat:.6f}")}


def as_amap_says(answer: str, data: list[str]) -> bool:
    """Routes change with the traffic, so the answer may be 2% from what Amap says now."""
    now = _metres(*(_PLACES[name] for name in data))
    numbers = re.findall(r"\d+(?:\.\d+)?", answer.replace(",", ""))
    return any(abs(float(number) / now - 1) <= 0.02 for number in numbers)
