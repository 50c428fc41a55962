package dev.baton.redis.internal.connection;

import static java.time.temporal.ChronoUnit.MICROS;

import dev.baton.spi.Cell;
import dev.baton.spi.Claim;
import dev.baton.spi.StoredClaim;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;

/** An array that Redis has returned. The script gives times in microseconds. */
public record Reply(List<?> values) {

    public static Reply of(Object array) {
        return new Reply((List<?>) array);
    }

    public static Instant instant(long micros) {
        return Instant.EPOCH.plus(micros, MICROS);
    }

    /** Reads the reply to {@code TIME}. */
    public static long micros(List<String> time) {
        return Long.parseLong(time.get(0)) * 1_000_000 + Long.parseLong(time.get(1));
    }

    public String text(int index) {
        return (String) values.get(index);
    }

    public long number(int index) {
        return ((Number) values.get(index)).longValue();
    }

    /** Reads the array as alternating keys and values. */
    public String valueOf(String key) {
        int index = 0;
        while (!values.get(index).equals(key)) {
            index += 2;
        }
        return text(index + 1);
    }

    public Duration duration(int index) {
        return Duration.of(number(index), MICROS);
    }

    public Reply array(int index) {
        return of(values.get(index));
    }

    public <T> List<T> map(Function<Reply, T> reader) {
        return values.stream().map(Reply::of).map(reader).toList();
    }

    public StoredClaim asClaim() {
        Claim claim = new Claim(withoutTag(0), withoutTag(1), (int) number(2), (int) number(3), text(4));
        Instant now = instant(number(8));
        return new StoredClaim(
                claim, number(5), number(6) == 1, instant(number(7)), now, Duration.between(now, instant(number(9))));
    }

    public Cell asCell() {
        return new Cell(
                withoutTag(0), text(1).isEmpty() ? null : withoutTag(1), instant(number(2)), instant(number(3)));
    }

    /** Fields and cell values start with a tag of one character. */
    private String withoutTag(int index) {
        return text(index).substring(1);
    }
}
