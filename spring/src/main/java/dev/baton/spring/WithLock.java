package dev.baton.spring;

import dev.baton.Baton;
import dev.baton.LockTimeoutException;
import dev.baton.spring.internal.name.NameHints;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.springframework.aot.hint.annotation.Reflective;

/**
 * Runs a bean's method under a distributed lock, which it can reach through {@link CurrentHold}.
 *
 * <p>The lock is taken before the method's transaction begins, and released after it has ended. If the hold is lost,
 * each transaction inside the method rolls back, and the call ends with {@link dev.baton.LockLostException}. If the caller
 * already has a transaction, the hold joins it and lasts until it ends. Where that transaction could read rows from before
 * the lock, the call fails with {@link LockInTransactionException} instead.
 *
 * <p>A method that returns a {@code CompletionStage}, a {@code Mono}, a {@code Flux} or a {@code Flow}, or that suspends,
 * holds the lock until its work has ended. Its caller does not block, and learns of a timeout through the result. The
 * reactive types need baton-reactor. Other deferred results fail the start-up. So do a mistake in a name's expression and
 * a method that a proxy cannot intercept.
 */
@Documented
@Reflective(NameHints.class)
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
public @interface WithLock {
    /**
     * The lock's name as a SpEL expression, such as {@code "'stock:' + #productCode"}. It may use the parameters, by name
     * or as {@code #p0}, and beans. Several expressions, or one that gives a collection or array, take all of those
     * names or none; the kind must then be exclusive. A null in a name fails the call.
     */
    String[] value();

    /**
     * How long to wait, such as {@code 5s} or {@code ${stock.wait}}. The default is {@code baton.default-wait}, or no
     * wait at all with {@link WhenBusy#SKIP}.
     */
    String waitFor() default "";

    /** After how long the hold is lost even though the method still runs. By default it is renewed without limit. */
    String maxHold() default "";

    /** The way in which the name is claimed. */
    Kind kind() default Kind.EXCLUSIVE;

    /** For {@link Kind#PERMITS}: how many permits a call takes. */
    int permits() default 1;

    /** For {@link Kind#PERMITS}, which requires it: how many permits there are. */
    int capacity() default 0;

    /** What happens if someone else still has the lock after the wait. A store that cannot answer always throws. */
    WhenBusy whenBusy() default WhenBusy.THROW;

    /**
     * Passes the SQL fence as the first statement of the method's transaction, so that the database itself refuses a
     * holder whose successor has been there. The method must be {@code @Transactional}, and the kind exclusive.
     */
    boolean fenced() default false;

    /**
     * Joins the caller's transaction even if Baton cannot show that it reads current rows. The method must then read the
     * rows that the lock guards with a locking read, such as {@code SELECT ... FOR UPDATE}, or be {@link #fenced}.
     */
    boolean joinTransaction() default false;

    /**
     * Whether the lock guards rows of a database. Set it to false for a lock around something else, such as the refresh of
     * an access token. The lock is then allowed in any transaction, ends with its method, and rolls nothing back.
     */
    boolean guardsRows() default true;

    /**
     * Whether each transaction under an exclusive hold also locks the names in its own database, on PostgreSQL, MySQL and
     * MariaDB. A successor then waits for a holder that froze just before its commit, so that no update is lost.
     */
    boolean databaseLock() default true;

    /** The ways to claim a name. */
    enum Kind {
        /** {@link Baton#lock}. */
        EXCLUSIVE,
        /** {@link Baton#fairLock}, which is exclusive too. */
        FAIR,
        /** Shared with other readers. */
        READ,
        /** The same lock as {@link #EXCLUSIVE}, named as the counterpart of {@link #READ}. */
        WRITE,
        /** Some of a {@link Baton#semaphore}'s permits. They are not reentrant. */
        PERMITS
    }

    /** The answers to a busy lock. */
    enum WhenBusy {
        /** Throws {@link LockTimeoutException}. */
        THROW,
        /** Returns without running the method: an empty {@code Optional}, false, a stage of null, or else null. */
        SKIP
    }
}
