"""How well-known programs spell their arguments. Any other program is read by the usual conventions."""

from __future__ import annotations

_GH_CREATE = (
    "-t|--title= -b|--body= -F|--body-file= -B|--base= -H|--head= -d|--draft -l|--label= -a|--assignee= "
    "-r|--reviewer= -m|--milestone= -f|--fill -R|--repo="
)
_GREP = "-r|-R|--recursive -e|--regexp= -f|--file= -A= -B= -C= -m= -i|--ignore-case -P|--perl-regexp"
_PIP = "-U|--upgrade -r|--requirement= -e|--editable= -i|--index-url= -c|--constraint="

# Spellings of one option are joined by "|", and "=" marks an option that takes a value.
OPTIONS = {
    "git": "-C= -c= --git-dir= --work-tree= --namespace=",
    "git add": "-A|--all -u|--update -f|--force -p|--patch -i|--interactive -n|--dry-run",
    "git branch": "-d|--delete -D -f|--force -m|--move",
    "git checkout": "-b= -B= -f|--force --orphan=",
    "git clean": "-f|--force -n|--dry-run -e|--exclude=",
    "git commit": (
        "-m|--message= -F|--file= -n|--no-verify -a|--all -s|--signoff -C|--reuse-message= -c|--reedit-message= "
        "-t|--template= --author= --date= --trailer= --fixup= --squash="
    ),
    "git log": "-n|--max-count= --grep= -S= -G=",
    "git merge": "-m|--message= -s|--strategy= -X=",
    "git pull": "-r|--rebase",
    "git push": "-f|--force -u|--set-upstream -d|--delete -n|--dry-run -o|--push-option=",
    "git rebase": "-i|--interactive -x|--exec= --onto=",
    "git restore": "-S|--staged -W|--worktree -s|--source=",
    "git stash": "-m|--message= -u|--include-untracked",
    "git switch": "-c|--create= -C|--force-create= --orphan=",
    "git tag": "-m|--message= -l|--list -d|--delete -a|--annotate",
    "gh": "-R|--repo= -b|--body=",
    "gh pr": _GH_CREATE,
    "gh issue": _GH_CREATE,
    "rm": "-r|-R|--recursive -f|--force",
    "cp": "-r|-R|--recursive -f|--force -t|--target-directory=",
    "mv": "-f|--force -t|--target-directory=",
    "mkdir": "-p|--parents -m|--mode=",
    "touch": "-d|--date= -r|--reference= -t=",
    "truncate": "-s|--size=",
    "chmod": "-R|--recursive",
    "sed": "-i|--in-place -e|--expression= -f|--file= -n|--quiet|--silent -E|-r|--regexp-extended",
    "perl": "-e= -E= -M= -I=",
    "grep": _GREP,
    "curl": "-k|--insecure -X|--request= -H|--header= -d|--data= -o|--output= -u|--user=",
    "make": "-C|--directory= -f|--file= -B|--always-make",
    "npm": "--prefix= -w|--workspace= -g|--global -D|--save-dev -f|--force --registry=",
    "pnpm": "-F|--filter= -C|--dir= -g|--global -D|--save-dev -r|--recursive -w|--workspace-root",
    "yarn": "--cwd= -D|--dev",
    "bun": "--cwd= -F|--filter= -g|--global",
    "pip": _PIP,
    "pip3": _PIP,
    "uv": "--directory= --project= -p|--python=",
    "cargo": "-p|--package= -r|--release --profile= --manifest-path= -F|--features= --precise=",
    "docker": "-H|--host= --context= -f|--file=",
    "kubectl": "-n|--namespace= --context= -f|--filename= -A|--all-namespaces",
    "pytest": "-k= -m= -p= -n= -x|--exitfirst",
    "python": "-m= -c= -W= -X=",
    "python3": "-m= -c= -W= -X=",
}

# What is attached to one of these is its value, as in `sed -ibak` or `git commit -uno`.
ATTACHED = frozenset({"sed -i", "git -S", "git commit -u", "git status -u"})

# Options that make a program work in another folder.
FOLDER_OPTIONS = {"git": "-C", "make": "-C", "npm": "--prefix", "pnpm": "-C", "yarn": "--cwd", "bun": "--cwd"}

# Their long options take one dash, so `-race` is not four options.
SINGLE_DASH = frozenset("go gofmt find java javac gcc g++ clang terraform xcodebuild ffmpeg openssl swiftc".split())

# Other names of a subcommand.
SUBCOMMAND_ALIASES = {
    "npm": {"i": "install", "add": "install", "t": "test", "un": "uninstall", "rm": "uninstall", "up": "update"},
    "pnpm": {"i": "install", "t": "test", "rm": "remove", "up": "update"},
    "bun": {"i": "install", "a": "add", "rm": "remove"},
    "cargo": {"b": "build", "t": "test", "r": "run", "c": "check"},
}

# `pnpm run lint` is `pnpm lint`. Not so for bun, whose `bun test` is not `bun run test`.
OPTIONAL_RUN = frozenset({"npm", "pnpm", "yarn", "mise"})

# Each operand is a target of its own: `make lint test` runs both.
MANY_TARGETS = frozenset({"make", "gradle", "gradlew", "mvn", "mvnw", "rake"})
