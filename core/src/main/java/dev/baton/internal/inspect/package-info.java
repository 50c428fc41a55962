/** Shows operators what the store holds. */
@NullMarked
package dev.baton.internal.inspect;

import org.jspecify.annotations.NullMarked;
