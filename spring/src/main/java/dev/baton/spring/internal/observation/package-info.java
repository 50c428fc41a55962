/** Reports calls of annotated methods to Micrometer, which makes timers and trace spans of them. */
@NullMarked
package dev.baton.spring.internal.observation;

import org.jspecify.annotations.NullMarked;
