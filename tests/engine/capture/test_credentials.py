"""The credentials here are fake, and are put together only when the tests run."""

import pytest

from memls_engine.capture.credentials import find_credential

FAKE = "FAKE0" * 10


@pytest.mark.parametrize(
    "parts",
    [
        ("-----BEGIN ", "OPENSSH PRIVATE", " KEY-----"),
        ("AK", "IA", FAKE[:16]),
        ("gh", "p_", FAKE[:36]),
        ("xo", "xb-000000-", FAKE),
        ("sk", "_live_", FAKE),
        ("sk", "-ant-api03-", FAKE),
        ("ey", "J", FAKE, ".ey", "J", FAKE, ".", FAKE),
        ("postgres://app", ":", "fakefake", "@db.invalid/shop"),
        ("Authorization: ", "Bearer ", FAKE),
        ("DB_PASS", "WORD=", FAKE[:10]),
        ('{"api', 'Key": "', FAKE, '"}'),
        ("The staging pass", "word is ", FAKE[:10], "."),
    ],
)
def test_an_obvious_credential_is_found(parts):
    assert find_credential("First line.\n" + "".join(parts))[1] == 2


@pytest.mark.parametrize(
    "text",
    [
        "The password is stored in the vault; rotate the token every 90 days.",
        "The secret is base64-encoded, and the token is 32-character hex.",
        "password = os.environ['DB_PASSWORD_2'] or api_key: settings.oauth2_key",
        "token: ${CI_TOKEN_2} or password=<your-password-1> or secret: OAUTH2_SECRET",
        "postgres://user:password@localhost:5432/db and https://example.invalid:8080/a@b",
        "Fixed in 3f786850e387550fdab836ed7e6dc881de23001b by task-queue-rewrite-number-twenty",
        "private_key: ~/.ssh/id_ed25519",
    ],
)
def test_talk_about_credentials_is_not_one(text):
    assert find_credential(text) is None


@pytest.mark.parametrize("unit", ["://a", "token=", "eyJ-", "bearer ", "sk-", "password is a.a"])
def test_repetitive_text_does_not_hang(unit):
    assert find_credential(unit * 30_000) is None


@pytest.mark.parametrize("word", ["base64url", "sha256sum", "OAuth2Token", "argon2id", "1Password"])
def test_the_name_of_a_standard_is_no_secret(word):
    assert find_credential(f"The token is {word}.") is None
    assert find_credential(f"The token is {word}fake{7 * 11}.") is not None
