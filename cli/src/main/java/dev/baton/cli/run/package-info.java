/**
 * {@code baton run}, which takes three processes. This JVM holds the lock and is the command's parent, so the command
 * keeps the caller's streams, terminal and process group. A watchdog JVM in a session of its own stops the command when
 * the hold's deadline is near. That works even when this JVM is frozen or dead.
 */
@NullMarked
package dev.baton.cli.run;

import org.jspecify.annotations.NullMarked;
