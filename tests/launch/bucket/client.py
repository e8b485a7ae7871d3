"""`openagent`, with every Google library pointed at the bucket in STORAGE_EMULATOR_HOST."""

import os
import sys

os.environ.update(
    TENSORSTORE_GCS_HTTP_URL=os.environ["STORAGE_EMULATOR_HOST"],
    GCE_METADATA_ROOT=os.environ["STORAGE_EMULATOR_HOST"].removeprefix("http://"),
    GOOGLE_AUTH_TOKEN_FOR_TESTING="none",
    GCSFS_EXPERIMENTAL_ZB_HNS_SUPPORT="false",
    FSSPEC_GCS_TOKEN="anon",
)


def stay_on_loopback(event, arguments):
    host = arguments[1][0] if event == "socket.connect" else arguments[0] if arguments else None
    if event in ("socket.connect", "socket.getaddrinfo") and host != "127.0.0.1":
        raise SystemExit(f"this test must not reach {host}")


def main():
    sys.addaudithook(stay_on_loopback)
    from orbax.checkpoint._src.path import gcs_utils

    from launch import cli

    # Orbax asks for the bucket's kind over gRPC, which has no setting for another server.
    assert gcs_utils._get_bucket_info
    gcs_utils._get_bucket_info = lambda name: gcs_utils._BucketInfo()
    return cli.main()


if __name__ == "__main__":
    sys.exit(main())
