package dev.baton.torture.check;

/** What a history must obey. */
public enum Rule {
    EXCLUSION("Conflicting holds were valid at once"),
    PERMITS("More permits were held than exist"),
    TOKENS("A token did not rise"),
    WRITES("An acknowledged write was lost"),
    TICKS("A tick ran twice"),
    LATCHES("A latch opened early"),
    PROGRESS("Work did not resume in time after the faults had ended"),
    LEFTOVERS("Something was left at the end"),
    BEHAVIOUR("A call behaved in a way that no fault explains");

    private final String breach;

    Rule(String breach) {
        this.breach = breach;
    }

    /** Says what it means to break this rule. */
    public String breach() {
        return breach;
    }
}
