/** What the rules for transactions need from the application's database, from JPA and from MyBatis. */
@NullMarked
package dev.baton.spring.internal.database;

import org.jspecify.annotations.NullMarked;
