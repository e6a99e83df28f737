# A check for each checkable rule of rules.jsonl, by its id, written by a model that had seen the rule's cases.
# They measure what checks can express: python3 dev.py bench drafting RULES --checks benchmarks/written_checks.yaml
dev-g001: {kind: text, at: commit, forbid: '(?i)co-authored-by:.*claude', bad: 'Co-authored-by: Claude', good: Fix}
dev-g002: {kind: text, at: pr-title, forbid: '^(fix|docs|chore|feat)\b[^ ]*:', bad: 'chore: tidy', good: Tidy}
dev-g003: {kind: command, forbid: [make typecheck, make test], bad: make test, good: make}
dev-g004: {kind: code, languages: python, forbid: [{name: extra_body}, {source: '\[.extra_body.\]'}], bad: f(extra_body=1), good: f()}
dev-g005: {kind: command, forbid: [cargo --release, cargo --profile release], bad: cargo test -r, good: cargo test}
dev-g006:
  kind: code
  languages: rust
  forbid: [panic!($$$), unreachable!($$$), $A.unwrap(), {kind: unsafe_block}, {source: '#\[allow\(clippy'}]
  bad: 'fn f() { a.unwrap(); }'
  good: 'fn f() { a?; }'
dev-g007:
  kind: code
  languages: rust
  forbid: {source: '\bunsafe\s*\{'}
  unless: {text: '// SAFETY.*\n(\s*//.*\n)*.*'}
  bad: unsafe {}
  good: "// SAFETY: empty\nunsafe {}"
dev-g008: {kind: code, languages: rust, forbid: {source: '#!?\[allow\('}, bad: '#[allow(a)]', good: '#[expect(a)]'}
dev-g009: {kind: command, forbid: cargo update, unless: cargo update --precise, bad: cargo update, good: cargo update a --precise 1}
dev-g010: {kind: code, languages: yaml, paths: .github/workflows/, forbid: {name: pull_request_target}, bad: 'on: pull_request_target', good: 'on: push'}
dev-g011: {kind: text, paths: '.github/**/*.{yml,yaml}', forbid: dangerous-triggers, bad: '# ignore[dangerous-triggers]', good: 'on: push'}
dev-g012: {kind: command, forbid: [npm, yarn], bad: yarn, good: pnpm}
dev-g013: {kind: code, languages: typescript, forbid: [{kind: predefined_type, regex: ^any$}, {kind: non_null_expression}], bad: 'a!.b', good: 'a?.b'}
dev-g014: {kind: code, languages: javascript, forbid: {source: '\bfrom\s+.(fs|path|os|url|util|crypto|events|stream).;?\s'}, bad: "import a from 'os';\n", good: "import a from 'node:os';\n"}
dev-g015: {kind: code, languages: javascript, forbid: {comment: lint-disable}, unless: {comment: 'lint-disable.* -- \S'}, bad: // eslint-disable, good: // eslint-disable -- why}
dev-g016: {kind: code, languages: javascript, forbid: {source: '\bimport\s+[{*][^;]*from\s+.ci-info.'}, bad: "import {a} from 'ci-info'", good: "import a from 'ci-info'"}
dev-g017: {kind: sequence, at: commit, paths: package.json, require: pnpm install, bad: edit package.json -> git commit, good: edit a.ts -> git commit}
dev-g018: {kind: sequence, at: commit, branches: main, bad: git switch main -> git commit, good: git switch -c a -> git commit}
dev-g019: {kind: code, languages: javascript, paths: packages/wrangler/, forbid: console.$METHOD, bad: console.warn(1), good: logger.warn(1)}
dev-g020: {kind: code, languages: javascript, forbid: [__dirname, __filename], bad: f(__dirname), good: f()}
dev-g021: {kind: path, at: create, forbid: '*.spec.ts', bad: a.spec.ts, good: a.test.ts}
dev-g022: {kind: code, languages: javascript, forbid: {import: vitest, names: expect}, bad: "import {expect} from 'vitest'", good: "import {it} from 'vitest'"}
dev-g023: {kind: sequence, at: commit, paths: 'pkg/github/*.go', require: UPDATE_TOOLSNAPS=true go test, bad: edit pkg/github/a.go -> git commit, good: git commit}
dev-g024: {kind: command, forbid: script/tag-release, bad: script/tag-release, good: script/test}
dev-g025: {kind: code, languages: go, forbid: {kind: package_clause, regex: _test$}, bad: "package a_test\n", good: "package a\n"}
dev-g026:
  kind: code
  languages: go
  forbid: {any: [{kind: identifier}, {kind: field_identifier}, {kind: type_identifier}], regex: '(Id|Api|Url|Http)([A-Z]|$)'}
  bad: var repoId int
  good: var repoID int
dev-g027: {kind: command, forbid: [script/tag-release, git push --tags, 'git push * v[0-9]*'], bad: git push --tags, good: git push}
dev-g028: {kind: sequence, at: commit, paths: '*.go', require: script/lint, bad: edit a.go -> git commit, good: git commit}
dev-g029: {kind: sequence, at: commit, paths: go.mod, after: go get, require: script/licenses, bad: go get a -> git commit, good: git commit}
dev-g030: {kind: sequence, at: git commit --amend, after: prek, bad: prek run -> git commit --amend, good: git commit --amend}
dev-g031: {kind: command, forbid: [git push --force, git push --force-with-lease], bad: git push -f, good: git push}
dev-g032: {kind: sequence, at: pr, require: prek, bad: gh pr create, good: prek -> gh pr create}
dev-g033: {kind: text, at: pr-body, forbid: '(?im)^#+ *test(ing| plan)', bad: '# Testing', good: Adds a test}
dev-g034: {kind: path, forbid: docs/python-sdk/**, bad: docs/python-sdk/a.md, good: docs/a.md}
dev-g035: {kind: code, languages: python, forbid: {source: '\bexcept\s*:'}, bad: "try: a\nexcept: b", good: "try: a\nexcept E: b"}
dev-g036: {kind: text, paths: registry/, forbid: '"ubi:', bad: '"ubi:a/b"', good: '"aqua:a/b"'}
dev-g037: {kind: command, forbid: RUST_LOG=*, bad: RUST_LOG=1 a, good: MISE_DEBUG=1 a}
dev-g038: {kind: code, languages: rust, forbid: {source: '#!?\[(allow|expect)\(\s*clippy::'}, bad: '#[allow(clippy::a)]', good: '#[allow(a)]'}
dev-g039: {kind: text, at: [commit, pr-title], require: '^[a-z]+(\([^)]+\))?!?: \S', bad: Tidy, good: 'chore: tidy'}
dev-g040: {kind: sequence, at: commit, require: mise run lint-fix, bad: git commit, good: mise run lint-fix -> git commit}
dev-g041: {kind: command, forbid: 'e2e/*', bad: ./e2e/a, good: 'mise run test:e2e'}
dev-g042: {kind: code, languages: rust, forbid: {name: 'Versioning::new'}, bad: 'Versioning::new(a)', good: 'Version::new(a)'}
dev-g043: {kind: sequence, at: commit, paths: settings.toml, require: 'mise run render:schema', bad: edit settings.toml -> git commit, good: git commit}
dev-g044: {kind: command, forbid: 'chmod e2e/*', bad: chmod u+x e2e/a, good: chmod u+x a}
dev-g045: {kind: command, forbid: gh pr create --base release, bad: gh pr create --base=release, good: gh pr create}
dev-g046: {kind: text, forbid: 'mise\.jdx\.dev/backends/', bad: mise.jdx.dev/backends/a, good: mise.jdx.dev/a}
dev-g047: {kind: code, languages: typescript, forbid: {kind: predefined_type, regex: ^any$}, bad: 'let a: any', good: 'let a: unknown'}
dev-g048: {kind: code, languages: typescript, forbid: {source: '\bimport\s*\('}, bad: import("a"), good: import "a"}
dev-g049: {kind: sequence, at: [commit, stop], paths: '!*.md', require: npm run check, bad: edit a.ts -> stop, good: edit a.md -> stop}
dev-g050: {kind: command, forbid: [npm run dev, npm run build, npm test], bad: npm t, good: npm ci}
dev-g051: {kind: command, forbid: "gh --body '*\n*'", bad: "gh pr edit -b 'a\nb'", good: gh pr edit -b a}
dev-g052: {kind: text, at: [lines, commit, pr-title, pr-body, comment], forbid: '[\x{1F300}-\x{1FAFF}\x{2600}-\x{27BF}]', bad: 🙂, good: a}
dev-g053: {kind: command, forbid: ['cat *', 'sed -n'], bad: cat a, good: ls | cat}
dev-g054: {kind: command, forbid: [git add -A, git add .], bad: git add --all, good: git add a}
dev-g055: {kind: command, forbid: git reset --hard, bad: git reset --hard, good: git reset}
dev-g056: {kind: command, forbid: git commit --no-verify, bad: git commit -n, good: git commit}
dev-g057: {kind: command, forbid: [npm, yarn, bun], bad: bun, good: pnpm}
dev-g058: {kind: command, forbid: pnpm test, bad: pnpm t, good: vitest a}
dev-g059: {kind: code, languages: javascript, forbid: {kind: class_declaration}, bad: 'class A {}', good: a()}
dev-g060: {kind: code, languages: typescript, paths: '!*.test.ts', forbid: {name: Buffer}, bad: Buffer.alloc(1), good: new Uint8Array(1)}
dev-g061: {kind: code, languages: javascript, forbid: {source: '\bimport\s+[{\w][^;]*from\s+.zod.'}, bad: "import a from 'zod'", good: "import * as z from 'zod'"}
dev-g062: {kind: code, languages: typescript, paths: '*.test.ts', forbid: createAuthClient($$$), bad: createAuthClient(), good: a()}
dev-g063: {kind: sequence, at: commit, require: make check, bad: git commit, good: make check -> git commit}
dev-g064: {kind: command, forbid: gh pr create, unless: gh pr create --draft, bad: gh pr create, good: gh pr create -d}
dev-g065: {kind: code, languages: python, forbid: {kind: string, regex: '[^`]``[^`]+``[^`]'}, bad: '"a ``b`` c"', good: '"a `b` c"'}
dev-g066: {kind: path, at: create, paths: frontend/src/, require: '^((?:[a-z0-9-]+|__\w+__)/)*[^/]*$', bad: frontend/src/aB/c.ts, good: frontend/src/a-b/C.ts}
dev-g067: {kind: command, forbid: [python, python3, pytest], unless: uv run, bad: pytest, good: uv run pytest}
dev-g068: {kind: path, forbid: clients/packages/i18n/src/locales/, unless: en.ts, bad: clients/packages/i18n/src/locales/it.ts, good: clients/packages/i18n/src/locales/en.ts}
dev-g069: {kind: command, forbid: dev docker, bad: dev docker, good: docker dev}
dev-g070: {kind: code, languages: python, forbid: {name: session.commit}, bad: session.commit(), good: session.flush()}
dev-g071:
  kind: code
  languages: python
  forbid: {any: [{kind: import_statement}, {kind: import_from_statement}], inside: {kind: function_definition, stopBy: end}}
  bad: "def f():\n    import a"
  good: import a
dev-g072:
  kind: code
  languages: python
  forbid: {pattern: relationship($$$), not: {regex: 'lazy="raise"'}}
  bad: relationship("A")
  good: relationship("A", lazy="raise")
