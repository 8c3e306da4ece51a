"""What is known of particular programs: their other names, their subcommands, and which of them launch others."""

from __future__ import annotations


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_FAMILIES = {
    "npm": "pnpm yarn bun cnpm",
    "pip": "pipx uv poetry pipenv pdm conda mamba",
    "python": "py pypy",
    "node": "nodejs tsx ts-node",
    "sh": "bash zsh dash",
    "make": "gmake",
    "gradle": "gradlew",
    "mvn": "mvnw",
    "docker": "podman",
    "docker-compose": "podman-compose",
    "apt": "apt-get",
    "pytest": "py.test",
    "grep": "rg ggrep egrep",
    "sed": "gsed",
    "find": "fd fdfind",
}
# A family's programs do the same job. They are still different programs: a rule may ban one and advise another.
FAMILY_OF = {name: family for family, names in _FAMILIES.items() for name in names.split()}

WITH_VERBS = _set(
    "git npm pip docker docker-compose cargo go kubectl helm apt brew gh gem bundle composer dotnet terraform "
    "systemctl playwright prisma alembic ruff deno"
)
# By family, other names for the same subcommand.
VERB_ALIASES = {
    "npm": {"i": "install", "add": "install", "un": "uninstall", "rm": "uninstall", "remove": "uninstall"},
}
# By family, subcommands that differ but serve the same end.
SAME_JOB = {"npm": {"ci": "install"}, "pip": {"add": "install"}}
NPM_VERBS = _set(
    "install uninstall update publish pack init create link audit outdated ls list view info why config login "
    "version cache rebuild exec help run"
)
OPTIONS_BEFORE_VERB = _set("-C -c -f -p -n -w -F --prefix --filter --dir --cwd --directory --context")

WRAPPERS = _set(
    "time env nohup exec nice sudo doas xvfb-run npx bunx uvx corepack timeout gtimeout stdbuf caffeinate "
    "cross-env pnpx rtk"
)
RUNNERS = frozenset(
    "uv run,poetry run,pipenv run,pdm run,hatch run,pipx run,bundle exec,pnpm exec,pnpm dlx,npm exec,yarn dlx,"
    "yarn exec,bun x,rtk proxy,rtk test,rtk err,python -m,py -m".split(",")
)
WRAPPER_OPTIONS_WITH_VALUE = _set("--with --extra --group --python --project --package --directory -p -u")

PROBES = _set(
    "ls cat head tail grep find wc which whereis type command test [ echo printf pwd stat file diff cmp sort uniq cut "
    "tr awk sed jq tree du df ps pgrep lsof date sleep true false : exit set printenv whoami id uname less more nl "
    "tee xargs column basename dirname realpath readlink wait yes"
)
PROBE_VERBS = _set("status diff log show blame ls list ps logs view info grep ls-files rev-parse help")
ASKING = _set("--help --version --dry-run --collect-only --co --list --check --syntax-check")
ASKING_FOR = {"make": ("-n",), "sh": ("-n",), "rsync": ("-n",), "node": ("-c",), "curl": ("-I", "--head")}
COSMETIC = _set("-q -qq -v -vv -vvv -sS --quiet --verbose --silent --no-color --no-pager --no-header")
COSMETIC_FOR = {"pytest": ("-x", "-s", "-xq", "-xvs", "-ra", "-rA", "--lf", "-l"), "curl": ("-s", "-S", "-i")}
OWN_SCRIPTS = _set(
    "evolve.py self-evolve env_detect.py vfm_verify.py eviction_score.py bias_audit.py memory-janitor.py"
)

# The rest serves to compare a step with a pattern.
SAME_PROGRAM = {"py": "python", "py.test": "pytest", "gsed": "sed", "gmake": "make", "nodejs": "node", ".": "source"}
INTERPRETERS = _set("python node sh bash zsh dash ruby php tsx ts-node")
INTERCHANGEABLE = INTERPRETERS | _set("npx bunx uvx pnpx uv poetry pipenv pdm hatch pipx bundle pnpm npm yarn bun")
LAUNCH_AFTER_DASHES = _set("mise dotenv dotenvx op doppler infisical direnv devbox")
CONTAINER_OPTIONS_WITH_VALUE = _set(
    "-e -u -w -v -p --env --env-file --user --workdir --volume --publish --name --network --platform --entrypoint"
)
BUILT_IN_VERBS = {
    "npm": _set("ci dedupe prune"),
    "pnpm": _set("add dlx store patch import prune deploy"),
    "yarn": _set("add dlx workspace workspaces upgrade"),
    "bun": _set("add test build pm x"),
}
GROUPS = _set("run compose container image volume system buildx pr issue release repo s3 pip submodule stash db")
WITHOUT_SUBCOMMANDS = PROBES | _set(
    "rm cp mv ln mkdir touch chmod chown kill killall pkill make pytest jest vitest curl wget rsync scp ssh psql tar *"
)
SWITCHES = _set("--no-pager --verbose --quiet --debug --silent --yes --force --global -q -y -g")
ONE_DASH_OPTIONS = _set("find go terraform java xcodebuild openssl ffmpeg kill killall pkill gcc clang")
CMDLET_OPTIONS = {"-recurse": "-r", "-force": "-f"}
_GLOBAL = {"-g": "--global", "-D": "--save-dev", "-f": "--force"}
# By program, or by program and subcommand.
LONG_OPTIONS = {
    "rm": {"-r": "--recursive", "-R": "--recursive", "-f": "--force"},
    "chmod": {"-R": "--recursive"},
    "chown": {"-R": "--recursive"},
    "sed": {"-i": "--in-place"},
    "curl": {"-k": "--insecure", "-X": "--request"},
    "rsync": {"-n": "--dry-run"},
    "make": {"-n": "--dry-run"},
    "npm": _GLOBAL,
    "pnpm": _GLOBAL,
    "bun": _GLOBAL,
    "pip": {"-e": "--editable", "-U": "--upgrade", "-r": "--requirement"},
    "kubectl": {"-n": "--namespace", "-A": "--all-namespaces"},
    "docker down": {"-v": "--volumes"},
    "docker prune": {"-a": "--all", "-f": "--force"},
    "docker rm": {"-v": "--volumes", "-f": "--force"},
    "git": {"-f": "--force"},
    "git add": {"-A": "--all", "-n": "--dry-run"},
    "git clean": {"-n": "--dry-run"},
    "git commit": {"-n": "--no-verify", "-a": "--all", "-s": "--signoff"},
    "git push": {"-n": "--dry-run", "-d": "--delete", "-u": "--set-upstream"},
    "git rebase": {"-i": "--interactive"},
}
