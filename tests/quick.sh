#!/usr/bin/env bash
# Runs one test program for `make test-quick`, without the tests that need a server.
# Usage: quick.sh PROGRAM [ARGUMENTS]
#
# No list or naming rule says which tests those are. With TEST_WITHOUT_SERVERS set, libs/devstack ends the process with
# status 77 instead of starting a server, so a new test can't start one here.
set -uo pipefail
export TEST_WITHOUT_SERVERS=1

output=$("$@" 2>&1)
status=$?
if [ $status -ne 77 ]; then
    printf '%s\n' "$output"
    exit $status
fi

# One test ended the whole program, so give each test a process of its own.
program=$1 passed=0 failed=0 left_out=0
for test in $("$program" --list | sed -n 's/: test$//p'); do
    output=$("$program" --exact "$test" 2>&1)
    case $? in
        0) passed=$((passed + 1)) ;;
        77) left_out=$((left_out + 1)) ;;
        *) failed=$((failed + 1)) && printf '%s\n' "$output" ;;
    esac
done
echo "${program##*/}: $passed passed; $failed failed; $left_out left out, because they need a server"
[ $failed -eq 0 ] && [ $((passed + left_out)) -gt 0 ]
