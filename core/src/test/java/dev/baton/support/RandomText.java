package dev.baton.support;

import java.util.Random;

/** Text made mostly of the characters that encoders get wrong. */
public final class RandomText {
    private static final int[] AWKWARD = "aA0 \t\n\r\0%+&=?#@:/\\,.{}[]'\"\u00e9\u0301\u20ac\u202e\u001b\ud83d\ude00"
            .codePoints()
            .toArray();

    private RandomText() {}

    /** Returns from 1 to {@code max} code points of well-formed text. */
    public static String of(Random random, int max) {
        StringBuilder text = new StringBuilder();
        for (int n = 1 + random.nextInt(max); n > 0; n--) {
            text.appendCodePoint(
                    random.nextInt(5) == 0 ? random.nextInt(0xD800) : AWKWARD[random.nextInt(AWKWARD.length)]);
        }
        return text.toString();
    }
}
