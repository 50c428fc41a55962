package dev.baton.inspect;

/** The result of one check of a store. */
public interface Finding {

    /** Returns a short title in lower case, such as {@code version} or {@code eviction}. */
    String check();

    /** Returns how much the finding matters. */
    Severity severity();

    /** Returns what the check found. */
    String detail();

    /** Returns what to do about it, or an empty string if all is well. */
    String advice();

    /** How much a finding matters. */
    enum Severity {
        OK,
        /** Locks work, but some fault would endanger them. */
        WARNING,
        /** Locks do not work, or are not safe. */
        ERROR
    }

    /** Returns a finding that needs no action. */
    static Finding ok(String check, String detail) {
        return new CheckResult(check, Severity.OK, detail, "");
    }

    /** Returns a {@link Severity#WARNING}. */
    static Finding warning(String check, String detail, String advice) {
        return new CheckResult(check, Severity.WARNING, detail, advice);
    }

    /** Returns an {@link Severity#ERROR}. */
    static Finding error(String check, String detail, String advice) {
        return new CheckResult(check, Severity.ERROR, detail, advice);
    }
}
