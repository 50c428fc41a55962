package dev.baton.terminal;

/** Emphasis on stdout. picocli's markup is not used for this, because a name could contain some. */
public enum Style {
    PLAIN(0),
    BOLD(1),
    RED(31),
    GREEN(32),
    YELLOW(33);

    private final int code;

    Style(int code) {
        this.code = code;
    }

    /** Returns the text in this style, or as it is where colour is off. */
    public String apply(String text) {
        return this != PLAIN && Terminal.hasColour() ? "\033[" + code + "m" + text + "\033[0m" : text;
    }
}
