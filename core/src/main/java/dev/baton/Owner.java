package dev.baton;

/**
 * Who made a claim, in terms that an operator can find in logs and process lists. It is an immutable value. Later releases
 * may add methods, so do not implement it.
 */
public interface Owner {

    /** Returns the {@linkplain BatonBuilder#application name of the application}. */
    String application();

    /** Returns the name of the machine. */
    String host();

    /** Returns the id of the process on that machine. */
    long pid();

    /** Returns the name of the thread. */
    String thread();
}
