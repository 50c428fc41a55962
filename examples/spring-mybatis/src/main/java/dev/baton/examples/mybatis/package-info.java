/** A small shop on MyBatis-Plus and Druid, with a stock lock, a double-submit guard and a nightly job. */
package dev.baton.examples.mybatis;
