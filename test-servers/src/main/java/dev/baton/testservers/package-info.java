/** Finds the server programs that tests start. Each kind of store has its launchers in a subpackage. */
@NullMarked
package dev.baton.testservers;

import org.jspecify.annotations.NullMarked;
