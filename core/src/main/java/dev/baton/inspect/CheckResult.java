package dev.baton.inspect;

/** The implementation of {@link Finding}. */
record CheckResult(String check, Severity severity, String detail, String advice) implements Finding {}
