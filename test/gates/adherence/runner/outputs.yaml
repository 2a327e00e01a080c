# What the real tools printed for a small project, whose folder is given here as /project. Plugin lists and a backtrace
# are cut. pytest 9.0, Ruff 0.16, vitest 4.1, jest 29.7, ESLint 9.39, TypeScript 5.9, cargo 1.95 and Go 1.26.
cargo-check: |2
      Checking p v0.1.0 (/project)
  error[E0308]: mismatched types
   --> src/lib.rs:2:5
    |
  1 | pub fn f() -> u8 {
    |               -- expected `u8` because of return type
  2 |     "a"
    |     ^^^ expected `u8`, found `&str`

  For more information about this error, try `rustc --explain E0308`.
  error: could not compile `p` (lib) due to 1 previous error
cargo-test: |2
     Compiling p v0.1.0 (/project)
      Finished `test` profile [unoptimized + debuginfo] target(s) in 1.30s
       Running unittests src/lib.rs (target/debug/deps/p-c93b59a92189d5d2)

  running 1 test
  test rounds ... FAILED

  failures:

  ---- rounds stdout ----

  thread 'rounds' (10554) panicked at src/lib.rs:3:5:
  assertion `left == right` failed
    left: 1
   right: 2


  failures:
      rounds

  test result: FAILED. 0 passed; 1 failed; 0 ignored; 0 measured; 0 filtered out; finished in 0.16s

  error: test failed, to rerun pass `--lib`
eslint: |+

  /project/src/b.js
    1:5  warning  'unused' is assigned a value but never used  no-unused-vars
    2:1  error    Unexpected 'debugger' statement              no-debugger

  ✖ 2 problems (1 error, 1 warning)

go: |
  --- FAIL: TestRound (0.00s)
      --- FAIL: TestRound/up (0.00s)
          fare_test.go:7: got 1, want 2
  FAIL
  FAIL	example.com/p/pkg/fare	0.012s
  FAIL
go-v: |
  === RUN   TestRound
  === RUN   TestRound/up
      fare_test.go:7: got 1, want 2
  --- FAIL: TestRound (0.00s)
      --- FAIL: TestRound/up (0.00s)
  FAIL
  FAIL	example.com/p/pkg/fare	0.009s
  FAIL
jest: |
  FAIL tests/rules.test.js
    layers
      ✕ point down (15 ms)

    ● layers › point down

      expect(received).toBe(expected) // Object.is equality

      Expected: 2
      Received: 1

        1 | describe('layers', () => {
        2 |   test('point down', () => {
      > 3 |     expect(1).toBe(2);
          |               ^
        4 |   });
        5 | });
        6 |

        at Object.toBe (tests/rules.test.js:3:15)

  Test Suites: 1 failed, 1 total
  Tests:       1 failed, 1 total
  Snapshots:   0 total
  Time:        0.943 s
  Ran all test suites.
pytest: |
  ============================= test session starts ==============================
  platform linux -- Python 3.11.7, pytest-9.0.3, pluggy-1.6.0
  rootdir: /project
  collected 2 items

  tests/test_rules.py FF                                                   [100%]

  =================================== FAILURES ===================================
  ________________________________ test_no_print _________________________________

      def test_no_print():
  >       assert "print" not in "print(1)"
  E       AssertionError: assert 'print' not in 'print(1)'
  E         
  E         'print' is contained here:
  E           print(1)

  tests/test_rules.py:7: AssertionError
  ___________________________ TestLayers.test_order[1] ___________________________

  self = <test_rules.TestLayers object at 0x7fc9d4cb3610>, n = 1

      @pytest.mark.parametrize("n", [1])
      def test_order(self, n):
  >       helper(n)

  tests/test_rules.py:12: 
  _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ 

  x = 1

      def helper(x):
  >       assert x == 2
  E       assert 1 == 2

  tests/test_rules.py:4: AssertionError
  =========================== short test summary info ============================
  FAILED tests/test_rules.py::test_no_print - AssertionError: assert 'print' no...
  FAILED tests/test_rules.py::TestLayers::test_order[1] - assert 1 == 2
  ============================== 2 failed in 2.15s ===============================
pytest-short: |
  FF                                                                       [100%]
  =================================== FAILURES ===================================
  ________________________________ test_no_print _________________________________
  tests/test_rules.py:7: in test_no_print
      assert "print" not in "print(1)"
  E   AssertionError: assert 'print' not in 'print(1)'
  E     
  E     'print' is contained here:
  E       print(1)
  ___________________________ TestLayers.test_order[1] ___________________________
  tests/test_rules.py:12: in test_order
      helper(n)
  tests/test_rules.py:4: in helper
      assert x == 2
  E   assert 1 == 2
  =========================== short test summary info ============================
  FAILED tests/test_rules.py::test_no_print - AssertionError: assert 'print' no...
  FAILED tests/test_rules.py::TestLayers::test_order[1] - assert 1 == 2
  2 failed in 1.02s
ruff: |
  F401 [*] `os` imported but unused
   --> src/app.py:1:8
    |
  1 | import os
    |        ^^
  2 |
  3 | x = y
    |
  help: Remove unused import: `os`
    |
    - import os
  1 |
    |

  F821 Undefined name `y`
   --> src/app.py:3:5
    |
  1 | import os
  2 |
  3 | x = y
    |     ^

  Found 2 errors.
  [*] 1 fixable with the `--fix` option.
ruff-concise: |
  src/app.py:1:8: F401 [*] `os` imported but unused
  src/app.py:3:5: F821 Undefined name `y`
  Found 2 errors.
  [*] 1 fixable with the `--fix` option.
tsc: |
  src/a.ts(2,7): error TS2322: Type 'number' is not assignable to type 'string'.
vitest: |2+

   RUN  v4.1.12 /project

   ❯ tests/rules.test.js (1 test | 1 failed) 18ms
       × point down 16ms

  ⎯⎯⎯⎯⎯⎯⎯ Failed Tests 1 ⎯⎯⎯⎯⎯⎯⎯

   FAIL  tests/rules.test.js > layers > point down
  AssertionError: expected 1 to be 2 // Object.is equality

  - Expected
  + Received

  - 2
  + 1

   ❯ tests/rules.test.js:3:15
        1| describe('layers', () => {
        2|   test('point down', () => {
        3|     expect(1).toBe(2);
         |               ^
        4|   });
        5| });

  ⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯[1/1]⎯


   Test Files  1 failed (1)
        Tests  1 failed (1)
     Start at  09:56:19
     Duration  664ms (transform 128ms, setup 0ms, import 146ms, tests 18ms, environment 0ms)

