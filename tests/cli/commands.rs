//! The commands that pairs print. `benches/commands.py` runs such commands on real repositories.

use insta::assert_snapshot;

use crate::support::Repo;

/// The hints with a command in each of `dirs`, under the directory's name.
fn commands(files: &[(&str, &str)], dirs: &[&str]) -> String {
    let repo = Repo::with(files).mapped();
    let of_directory = |dir: &&str| {
        let section = repo.section(&format!("{dir}/.pi-map.index.md"), "workflows");
        let hints = section.lines().filter_map(|line| line.split_once(" → run `"));
        let lines =
            hints.map(|(task, rest)| format!("  {}: {}\n", &task[2..], rest.split('`').next().unwrap()));
        format!("{dir}\n{}", lines.collect::<String>())
    };
    dirs.iter().map(of_directory).collect()
}

#[test]
fn uv_is_told_which_list_holds_pytest() {
    let mut files = vec![
        ("extra/pyproject.toml", "[project.optional-dependencies]\nall = ['pytest']\ntest = ['PyTest>=8']\n"),
        ("group/pyproject.toml", "[dependency-groups]\nchecks = ['pytest-cov']\n[tool.pytest.ini_options]\n"),
        ("unlisted/pyproject.toml", "[tool.pytest.ini_options]\n"),
        ("poetry/pyproject.toml", "[tool.poetry.group.test.dependencies]\npytest = '^8'\n"),
    ];
    let others = [
        "uv.lock",
        "poetry/poetry.lock",
        "extra/test_a.py",
        "group/test_a.py",
        "unlisted/test_a.py",
        "poetry/test_a.py",
    ];
    files.extend(others.map(|path| (path, "")));
    assert_snapshot!(commands(&files, &["extra", "group", "unlisted", "poetry"]), @r"
    extra
      test this directory: cd extra && uv run --extra test pytest
    group
      test this directory: cd group && uv run --group checks pytest
    unlisted
      test this directory: cd unlisted && uv run --with pytest pytest
    poetry
      test this directory: cd poetry && poetry run pytest
    ");
}

#[test]
fn an_example_project_is_not_tested_from_the_project_around_it() {
    let files = [
        ("pytest.ini", "[pytest]"),
        ("examples/blog/pyproject.toml", "[tool.pytest.ini_options]\n"),
        ("examples/blog/test_a.py", ""),
    ];
    assert_snapshot!(commands(&files, &["examples", "examples/blog"]), @r"
    examples
    examples/blog
      test this directory: cd examples/blog && pytest
    ");
}

#[test]
fn django_takes_the_labels_of_its_subdirectories() {
    let files = [
        ("manage.py", ""),
        ("requirements.txt", "Django\npytest\n"),
        ("shop/__init__.py", ""),
        ("shop/cart/__init__.py", ""),
        ("shop/cart/tests/__init__.py", ""),
        ("shop/cart/tests/test_sum.py", ""),
    ];
    assert_snapshot!(commands(&files, &[".", "shop/cart", "shop/cart/tests"]), @r"
    .
      test: python manage.py test
    shop/cart
      test this directory: python manage.py test shop.cart
    shop/cart/tests
      run these tests: python manage.py test shop.cart.tests
    ");
}

#[test]
fn jest_gets_patterns_and_its_scripts_options_and_playwright_its_own_specs() {
    let script = r#"{"scripts": {"test": "cross-env NODE_OPTIONS=--experimental-vm-modules jest -c unit.json --watch"}}"#;
    let files = [
        ("package.json", script),
        ("playwright.config.ts", "export default { testDir: './e2e' }\n"),
        ("app/(auth)/login/page.test.tsx", ""),
        ("app/posts/[id]/page.test.tsx", ""),
        ("e2e/buy.spec.ts", ""),
    ];
    assert_snapshot!(commands(&files, &["app/(auth)/login", "app/posts/[id]", "e2e"]), @r"
    app/(auth)/login
      test this directory: NODE_OPTIONS=--experimental-vm-modules npx jest -c unit.json 'app/\(auth\)/login'
    app/posts/[id]
      test this directory: NODE_OPTIONS=--experimental-vm-modules npx jest -c unit.json 'app/posts/\[id\]'
    e2e
      run these tests: npx playwright test e2e
    ");
}

#[test]
fn a_packages_source_is_tested_with_the_tests_beside_it() {
    let files = [
        ("package.json", r#"{"scripts": {"test": "vitest"}}"#),
        ("bun.lockb", ""),
        ("packages/el/package.json", r#"{"name": "el"}"#),
        ("packages/el/src/a.ts", ""),
        ("packages/el/src/__tests__/a.test.ts", ""),
        ("packages/el/tests/b.test.ts", ""),
    ];
    assert_snapshot!(commands(&files, &[".", "packages/el/src"]), @r"
    .
      test: bun run test
    packages/el/src
      test this directory: bunx vitest run packages/el/src packages/el/tests
    ");
}

#[test]
fn a_script_that_lints_first_gives_way_to_its_runner() {
    let files = [
        ("direct/package.json", r#"{"scripts": {"test": "eslint . && tsc --noEmit && mocha 'spec/*.js'"}}"#),
        ("named/package.json", r#"{"scripts": {"test": "npm run lint:js && npm run unit", "unit": "a"}}"#),
        ("before/package.json", r#"{"scripts": {"pretest": "xo", "test": "ava"}}"#),
        ("compiled/package.json", r#"{"scripts": {"test": "eslint . && tsc && jest"}}"#),
    ];
    assert_snapshot!(commands(&files, &["direct", "named", "before", "compiled"]), @r"
    direct
      test this directory: cd direct && npx mocha 'spec/*.js'
    named
      test this directory: cd named && npm run unit
    before
      test this directory: cd before && npx ava
    compiled
      test this directory: cd compiled && npm run test
    ");
}

#[test]
fn go_stops_at_other_modules_and_gives_the_tags_that_tests_need() {
    let files = [
        ("go.mod", "module x.io/a\n"),
        ("contrib/otel/go.mod", "module x.io/a/contrib/otel\n"),
        ("contrib/otel/a_test.go", "package otel\n"),
        ("demo/go.mod", "module demo\n"),
        ("slow/a_test.go", "//go:build integration && !windows\n\npackage slow\n"),
        ("win/a_test.go", "//go:build windows\n\npackage win\n"),
    ];
    assert_snapshot!(commands(&files, &["contrib", "contrib/otel", "demo", "slow", "win"]), @r"
    contrib
    contrib/otel
      test this directory: cd contrib/otel && go test ./...
      build: cd contrib/otel && go build ./...
      lint: cd contrib/otel && go vet ./...
    demo
      build: cd demo && go build ./...
      lint: cd demo && go vet ./...
    slow
      test this directory: go test -tags integration ./slow
    win
    ");
}

#[test]
fn a_module_outside_its_build_is_run_by_itself() {
    let files = [
        ("pom.xml", "<project><modules><module>core</module></modules></project>"),
        ("core/pom.xml", "<project/>"),
        ("apart/pom.xml", "<project/>"),
        ("Cargo.toml", "[workspace]\nmembers = ['crates/*']\nexclude = ['crates/old']\n"),
        ("crates/old/Cargo.toml", "[package]\nname = 'old'\n"),
        ("crates/old/tests/a.rs", ""),
    ];
    assert_snapshot!(commands(&files, &["core", "apart", "crates/old"]), @r"
    core
      test this directory: mvn test -pl core -am
      build: mvn package -pl core -am
    apart
      test this directory: cd apart && mvn test
      build: cd apart && mvn package
    crates/old
      test this directory: cargo test --manifest-path crates/old/Cargo.toml
      build: cargo build --manifest-path crates/old/Cargo.toml
      lint: cargo clippy --manifest-path crates/old/Cargo.toml --all-targets
    ");
}

#[test]
fn a_crate_without_tests_has_no_test_command() {
    let files = [
        ("bare/Cargo.toml", "[package]\nname = 'bare'\n"),
        ("bare/src/main.rs", "fn main() {}\n"),
        ("unit/Cargo.toml", "[package]\nname = 'unit'\n"),
        ("unit/src/lib.rs", "#[test]\nfn adds() {}\n"),
    ];
    assert_snapshot!(commands(&files, &["bare", "bare/src", "unit", "unit/src"]), @r"
    bare
      build: cargo build --manifest-path bare/Cargo.toml
      lint: cargo clippy --manifest-path bare/Cargo.toml --all-targets
    bare/src
    unit
      test this directory: cargo test --manifest-path unit/Cargo.toml
      build: cargo build --manifest-path unit/Cargo.toml
      lint: cargo clippy --manifest-path unit/Cargo.toml --all-targets
    unit/src
      test this directory: cargo test --manifest-path unit/Cargo.toml
    ");
}

#[test]
fn gradle_runs_the_task_of_each_source_set() {
    let files = [
        ("settings.gradle.kts", "include(\":api\", \":shared\", \":app\")\n"),
        ("gradlew", ""),
        ("api/build.gradle.kts", "testing { suites { register<JvmTestSuite>(\"integrationTest\") } }\n"),
        ("api/src/integrationTest/java/io/ATest.java", "package io;"),
        ("api/src/unknownTest/java/io/ATest.java", "package io;"),
        ("shared/build.gradle.kts", "plugins { kotlin(\"multiplatform\") }\nkotlin { jvm() }\n"),
        ("shared/src/commonTest/kotlin/io/ATest.kt", "package io"),
        ("app/build.gradle.kts", "android {\n}\n"),
        ("app/src/test/java/io/ATest.kt", "package io"),
    ];
    let dirs = [
        "api/src/integrationTest/java/io",
        "api/src/unknownTest/java/io",
        "shared",
        "shared/src/commonTest/kotlin/io",
        "app/src/test/java/io",
    ];
    assert_snapshot!(commands(&files, &dirs), @r"
    api/src/integrationTest/java/io
      run these tests: ./gradlew -p api integrationTest --tests 'io.*'
    api/src/unknownTest/java/io
    shared
      test this directory: ./gradlew -p shared allTests
      build: ./gradlew -p shared build
    shared/src/commonTest/kotlin/io
      run these tests: ./gradlew -p shared jvmTest --tests 'io.*'
    app/src/test/java/io
      run these tests: ./gradlew -p app testDebugUnitTest --tests 'io.*'
    ");
}

#[test]
fn a_package_of_benchmarks_is_not_run_as_tests() {
    let files = [
        ("build.gradle", ""),
        ("src/test/java/io/cart/CartTest.java", "package io.cart;"),
        ("src/test/java/io/speed/CartBenchmarks.java", "package io.speed;"),
    ];
    assert_snapshot!(commands(&files, &["src/test/java/io/cart", "src/test/java/io/speed"]), @r"
    src/test/java/io/cart
      run these tests: gradle test --tests 'io.cart.*'
    src/test/java/io/speed
    ");
}

#[test]
fn native_builds_configure_first() {
    let files = [
        (
            "cmake/CMakeLists.txt",
            "project(a C)\nif(A_TESTS AND NOT SKIP_TESTS)\n  enable_testing()\nendif()\n",
        ),
        ("cmake/lib/CMakeLists.txt", "add_library(a a.c)\n"),
        ("meson/meson.build", "project('a', 'c')\nsubdir('tests')\n"),
        ("auto/configure.ac", ""),
        ("auto/Makefile.am", ""),
    ];
    assert_snapshot!(commands(&files, &["cmake", "cmake/lib", "meson", "auto"]), @r"
    cmake
      test this directory: cd cmake && cmake -S . -B build -DA_TESTS=ON && cmake --build build && ctest --test-dir build
      build: cd cmake && cmake -S . -B build && cmake --build build
    cmake/lib
    meson
      test this directory: cd meson && meson setup build && meson test -C build
      build: cd meson && meson setup build && meson compile -C build
    auto
      test this directory: cd auto && autoreconf -i && ./configure && make check
      build: cd auto && autoreconf -i && ./configure && make
    ");
}

#[test]
fn a_makefile_gives_way_to_a_build_that_declares_tests() {
    let files = [
        ("both/CMakeLists.txt", "project(a C)\nenable_testing()\n"),
        ("both/Makefile", "test:\n\t./demo\n"),
        ("make/CMakeLists.txt", "project(a C)\n"),
        ("make/Makefile", "test:\n\t./check\n"),
    ];
    assert_snapshot!(commands(&files, &["both", "make"]), @r"
    both
      test this directory: cd both && cmake -S . -B build && cmake --build build && ctest --test-dir build
      build: cd both && cmake -S . -B build && cmake --build build
    make
      test this directory: cd make && make test
      build: cd make && cmake -S . -B build && cmake --build build
    ");
}

#[test]
fn a_dotnet_project_is_tested_by_the_one_named_after_it() {
    let files = [
        ("Shop.sln", ""),
        ("src/Shop/Shop.csproj", "<Project/>"),
        ("tests/Shop.UnitTests/Shop.UnitTests.csproj", "<Project/>"),
        (
            "tests/Shop.UnitTests/Carts/CartTests.cs",
            "namespace Shop.UnitTests.Carts;\n\npublic class CartTests {}\n",
        ),
    ];
    assert_snapshot!(commands(&files, &[".", "src/Shop", "tests/Shop.UnitTests/Carts"]), @r"
    .
      test: dotnet test Shop.sln
      build: dotnet build Shop.sln
    src/Shop
      test this directory: dotnet test tests/Shop.UnitTests/Shop.UnitTests.csproj
      build: dotnet build src/Shop/Shop.csproj
    tests/Shop.UnitTests/Carts
      run these tests: dotnet test tests/Shop.UnitTests/Shop.UnitTests.csproj --filter 'FullyQualifiedName~Shop.UnitTests.Carts.'
    ");
}

#[test]
fn smaller_ecosystems_are_known_by_their_settings() {
    let files = [
        ("php/composer.json", "{}"),
        ("php/phpunit.dist.xml", ""),
        ("ruby/Gemfile", "gem 'rubocop', group: :development\n"),
        ("ruby/.rubocop.yml", ""),
        ("ruby/Rakefile", "Rake::TestTask.new do |t|\nend\n"),
        (
            "swift/Package.swift",
            "let p = Package(name: \"Kit\", targets: [.testTarget(name: \"KitTests\")])\n",
        ),
        ("swift/Sources/Kit/Kit.swift", ""),
        ("phone/Package.swift", "let p = Package(name: \"App\", platforms: [.iOS(.v17)])\n"),
        ("lua/.busted", ""),
    ];
    assert_snapshot!(commands(&files, &["php", "ruby", "swift", "swift/Sources/Kit", "phone", "lua"]), @r"
    php
      test this directory: cd php && vendor/bin/phpunit
    ruby
      test this directory: cd ruby && bundle exec rake test
      lint: cd ruby && bundle exec rubocop
    swift
      test this directory: cd swift && swift test
      build: cd swift && swift build
    swift/Sources/Kit
      test this directory: cd swift && swift test --filter KitTests
    phone
    lua
      test this directory: cd lua && busted
    ");
}

#[test]
fn a_mixed_root_has_a_test_command_for_each_ecosystem() {
    let files = [
        ("package.json", r#"{"scripts": {"test": "playwright test"}}"#),
        ("api/pyproject.toml", "[dependency-groups]\ndev = ['pytest']\n"),
        ("api/tests/test_a.py", ""),
        ("services/a/go.mod", "module a\n"),
        ("services/a/a_test.go", ""),
        ("services/b/go.mod", "module b\n"),
        ("services/b/b_test.go", ""),
        ("examples/demo/Cargo.toml", "[package]\nname = 'demo'\n"),
    ];
    assert_snapshot!(commands(&files, &["."]), @r"
    .
      test (Python): cd api && pytest
      test (JavaScript): npm run test
    ");
}

#[test]
fn what_ci_runs_chooses_among_a_projects_commands() {
    let github = "jobs:\n  web:\n    defaults: {run: {working-directory: web}}\n    steps:\n      \
        - run: npm run test:e2e && npm run test:node ${{ matrix.a }}\n      - run: npm run lint:js\n";
    let gitlab =
        "unit:\n  script:\n    - cd lib\n    - pip install pytest\n    - python -m unittest discover tests\n";
    let files = [
        (".github/workflows/ci.yml", github),
        (".gitlab-ci.yml", gitlab),
        (
            "web/package.json",
            r#"{"scripts": {"test:e2e": "a", "test:node": "b", "test:x": "c", "lint:js": "d"}}"#,
        ),
        ("lib/setup.py", ""),
        ("lib/tests/test_a.py", ""),
    ];
    assert_snapshot!(commands(&files, &["web", "lib"]), @r"
    web
      test this directory: cd web && npm run test:node
      lint: cd web && npm run lint:js
    lib
      test this directory: cd lib && python -m unittest discover -s tests
    ");

    let repo = Repo::with(&files).mapped();
    repo.edit(".github/workflows/ci.yml", "test:node", "test:x");
    repo.ok(&["patch", ".github/workflows/ci.yml"]);
    assert!(repo.read("web/.pi-map.md").contains("npm run test:x"));
    assert_eq!(repo.pairs(), repo.fresh_pairs());
}

#[test]
fn dart_needs_a_runner_and_zig_a_test_step() {
    let files = [
        ("dart/pubspec.yaml", "name: a\ndev_dependencies:\n  test: any\n"),
        ("dart/lib/cart/cart.dart", ""),
        ("dart/test/cart/cart_test.dart", ""),
        ("app/pubspec.yaml", "name: b\ndev_dependencies:\n  flutter_test: {sdk: flutter}\n"),
        ("app/test/a_test.dart", ""),
        ("app/integration_test/a_test.dart", ""),
        ("zig/build.zig", "const step = b.step(\"test\", \"Run the tests\");\n"),
        ("zig/src/a.zig", "test \"adds\" {}\n"),
        ("untested/build.zig", ""),
    ];
    let dirs = ["dart", "dart/lib/cart", "app/test", "app/integration_test", "zig/src", "untested"];
    assert_snapshot!(commands(&files, &dirs), @r"
    dart
      test this directory: cd dart && dart test
      lint: cd dart && dart analyze
    dart/lib/cart
      test this directory: cd dart && dart test test/cart
    app/test
      run these tests: cd app && flutter test test
    app/integration_test
    zig/src
      test this directory: cd zig && zig build test
    untested
      build: cd untested && zig build
    ");
}

#[test]
fn terraform_tests_that_would_create_infrastructure_are_left_out() {
    let files = [
        ("mocked/main.tf", ""),
        ("mocked/tests/a.tftest.hcl", "mock_provider \"aws\" {}\nrun \"a\" {}\n"),
        ("real/main.tf", ""),
        ("real/a.tftest.hcl", "run \"a\" {\n  command = plan\n}\nrun \"b\" {}\n"),
    ];
    assert_snapshot!(commands(&files, &["mocked", "real"]), @r"
    mocked
      test this directory: cd mocked && terraform init -backend=false && terraform test
      lint: cd mocked && terraform init -backend=false && terraform validate
    real
      lint: cd real && terraform init -backend=false && terraform validate
    ");
}
