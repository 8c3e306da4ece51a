import random
import string

import pytest

from selfevolve.base.redact import MASK, redact

RANDOM = random.Random()


@pytest.fixture(autouse=True)
def seeded():
    RANDOM.seed(5)


def noise(length, alphabet=string.ascii_letters + string.digits):
    return "".join(RANDOM.choices(alphabet, k=length))


NAMED = [
    *["ghp_{}", "sk-ant-api03-{}", "xoxb-123-{}", "Authorization: Bearer {}", "Authorization: Basic {}", "密码：{}"],
    *["export DB_PASSWORD={}", "postgres://app:{}@db.example.com/x", '"api_key": "{}"', "https://a.example/?token={}"],
    *["--token {}", "mysql -u root -p{} shop", "curl -u me:{} localhost", "the password is {}", "Cookie: sid={}"],
    *["AWS_SECRET_ACCESS_KEY={}", "**API key**: `{}`", "https://{}@example.com/a.git", "client_secret: {}", "密码是{}"],
    *["token={}已过期", "api_key={}（生产环境）", "| api key | {} |", "pwd: {}1", "STRIPE_KEY={} python3 a.py"],
    *["aws configure set aws_secret_access_key {}", "npm config set //r.example/:_authToken {}", "/a?b=1&sig={}"],
    *["echo {} | docker login --password-stdin", "printf '%s' '{}' | gh auth login --with-token"],
    *["gh secret set NAME --body {}", "openssl enc -pass pass:{}", "--from-literal=url={}", "--password-stdin <<< {}"],
    *["密码已改为 {}", "<password>{}</password>", "tvly-dev-{}", "docker login -u me -p {}"],
    "-----BEGIN RSA PRIVATE KEY-----\n{}\n-----END RSA PRIVATE KEY-----",
    '{{\\"token\\": \\"{}\\"}}',
]


@pytest.mark.parametrize("shape", NAMED)
def test_a_named_secret_is_masked_whatever_it_looks_like(shape):
    for secret in [noise(36) for _ in range(100)] + [noise(32, "0123456789abcdef") for _ in range(100)]:
        masked = redact(f"It failed with {shape.format(secret)} today")
        assert secret[:12] not in masked and secret[-12:] not in masked, masked
        assert masked.startswith("It failed with ") and redact(masked) == masked


@pytest.mark.parametrize(
    "text",
    [
        "password=hunter2",
        "PGPASSWORD='open sesame'",
        "password: Tr0ub4dor",
        "--password swordfish",
        "password=Pässw0rd",
        "password=Hunter24!已失效",
        "pwd: Abc@12345",
        "npm config set _authToken swordfish",
        "| password | Hunter24! |",
        "Authorization: Bearer abc",
        "sent Bearer a1b2 and got 401",
    ],
)
def test_a_short_password_is_masked(text):
    assert MASK in redact(text)


PASSWORDS = """curl -su admin:@S https://h.example/x
sshpass -p@S ssh h uptime
docker login -u me -p@S
git clone https://bob@corp.example:@S@git.example/a.git
psql postgres://app:ab/@S@db/app
DB_PASSWORD='pa(@S' npm run migrate
DB_PASSWORD='$E@S' npm run migrate
DB_PW=@S npm run seed
mongosh -u admin -p @S seed.js
sqlcmd -S db -U sa -P @S -i a.sql
twine upload -u me -p @S dist/a.whl
rabbitctl -u me -p @S status
unzip -P @S a.zip
7z x -p@S a.7z
keytool -importcert -storepass @S
ldapsearch -D cn=admin -w @S
smbclient //h/share -U me%@S
htpasswd -bc users me @S
ConvertTo-SecureString '@S' -AsPlainText
migrate -database 'root:@S@tcp(db:3306)/app' up
evolve.py forget --text @S
echo '@S' | python3 evolve.py forget --text -
{"pass": "@S"}
CREATE USER a IDENTIFIED BY '@S'
ALTER ROLE a WITH PASSWORD '@S'
密码是“@S”
密码是「@S」
密码改成了@S
密码就是@S
密码已经重置为 @S
密碼是@S
账号密码 admin / @S
用户名和密码是 root/@S
邮箱授权码：@S"""


@pytest.mark.parametrize("form", PASSWORDS.splitlines())
def test_a_password_is_masked_in_commands_and_in_chinese(form):
    for password in ("Tr0ub4dor9x", "hunter24", "k9#Lm2"):
        masked = redact(form.replace("@S", password, 1))
        assert password not in masked and redact(masked) == masked, masked


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("a <private>b</private> c <PRIVATE>d\ne</Private> f", "a  c  f"),
        ("a <private>b <private>c</private> d</private> e", "a  e"),
        ("a <private>never closed", "a "),
        ("its start was cut off</private> b", " b"),
        ("a `<private>b</private>` c", "a `` c"),
        ("Wrap it in `<private>` tags; private keys stay.", "Wrap it in `<private>` tags; private keys stay."),
    ],
)
def test_private_text_is_dropped(text, kept):
    assert redact(text) == kept


def test_a_password_with_marks_in_it_is_masked_to_its_end():
    assert redact("DB_PASSWORD=a&b;c,d$(e psql") == f"DB_PASSWORD={MASK} psql"
    assert redact("?password=abc&page=2") == f"?password={MASK}&page=2"
    assert redact("user: me\npassword: swordfish\n") == f"user: me\npassword: {MASK}\n"


def test_keys_with_dots_or_no_prefix_are_masked_whole():
    for _ in range(50):
        dotted = f"{noise(32, '0123456789abcdef')}.{noise(16)}"
        assert redact(f"key: {dotted} and") == f"key: {MASK} and"
        assert redact(f"used {dotted} and") == f"used {MASK} and"
        assert redact(f"eyJ{noise(20)}.{noise(40)}.{noise(30)}") == MASK
    assert sum(redact(noise(40)) == MASK for _ in range(500)) >= 490


@pytest.mark.parametrize(
    "text",
    [
        "commit 9fceb02d0ae598e95dc970b74767f19372d61af8 and 4713da82-d8d9-4f58-b73a-e23203a05840",
        "The token expired, so refresh the token before a batch. The password is wrong.",
        "Set OPENAI_API_KEY=$KEY or api_key=os.environ['X']; max_tokens=4096",
        "npm_config_registry and sk-learn-compatible-estimators and task-runner-configuration",
        "AbstractSingletonProxyFactoryBean2Test in src/main/java/com/Example/HttpClientV2Builder.java",
        "- Pattern-Key: mcp.token_expired\n- Do it. (key: deps.npm-install-fails-3fa1c2)",
        "key: auth.oauth2-s3-v4-0a1b2c and [LRN-20270102-7K3M]",
        "pass the key to auth: then sort key=len",
        "git@example.com:team/shop.git https://example.com:8443/a?page=2",
        "max_token=4096 pad_token=eos secret=inherit SORT_KEY=name | Password | Notes |",
        "docker login first, then docker run -p 8080:80",
        'echo "$TOKEN" | docker login --password-stdin; gh secret set NAME --body "$VALUE"',
        "密钥config.json不要提交，密码是1Password里存的",
        "https://docs.google.com/document/d/1aB3xYz9QwErT7uIoP2LkJh5GfDs8MnBv4CxZ6qWeRtY/edit",
        "Tests pass: 42/42. After npm login run mkdir -p ~/.npm-global, with the --password option",
        "tokenizer.pad_token = tokenizer.eos_token; max_token=128000",
        "SSH_KEY=~/.ssh/id_ed25519 PRIMARY_KEY=customer_number",
        "密码是bcrypt哈希，访问令牌access_token两小时过期",
        "密码不能为空，令牌已过期。",
        "ssh -p2222 me@host; ssh -p 2222 me@host; scp -P 2222 a b; psql -U app -p 5432; docker run -u me -p 80:80",
        "mongosh --port 27017; mkdir -p mongo && cp -p a b; compose -u me -p shop up; unzip -p a.zip",
        "http://localhost:3000/@scope/pkg https://registry.example:443/a@1.2 ssh://git@host:22/a.git",
        "Send a Bearer token. The bearer of bad news. From Bearer getHeaders on. Authorization: Bearer $TOKEN",
        "postgres://app:${DB_PASSWORD}@db/app and forget --text STRING",
        "PWD=/home/me/project token: expired",
    ],
)
def test_ordinary_text_survives(text):
    assert redact(text) == text


@pytest.mark.parametrize(
    "unit",
    [
        "token=",
        "://a:",
        "key ",
        "a" * 99 + ".",
        "-----BEGIN PRIVATE KEY-----",
        "mysql ",
        "sk-",
        "密码",
        "Bearer ",
        "echo a | secret ",
        "secret set ",
        "key   ",
        "账号密码",
        "mongo -u a ",
        "<private>a</private>b",
    ],
)
def test_hostile_repetition_finishes(unit):
    assert redact(unit * (200_000 // len(unit)))
