package dev.baton.kotlin

import dev.baton.Baton
import kotlinx.coroutines.flow.Flow
import kotlinx.coroutines.flow.flow
import kotlinx.coroutines.flow.toList
import kotlinx.coroutines.runBlocking
import org.assertj.core.api.Assertions.assertThat
import org.junit.jupiter.api.AutoClose
import org.junit.jupiter.api.Test
import java.util.UUID
import kotlin.time.Duration.Companion.seconds

/** Runs the Kotlin examples of docs/reactive.md. */
class DocsTest {
    @AutoClose
    private val baton = Baton.connect("mem:${UUID.randomUUID()}")

    private val stock = Stock()

    data class Receipt(val locked: Boolean)

    class Stock {
        suspend fun take(sku: String) = Receipt(currentHold("stock:$sku") != null)

        fun rows() = flow { emit("locked: ${currentHold("export") != null}") }
    }

    suspend fun buy(sku: String): Receipt = baton.lock("stock:$sku").withLock(5.seconds) { stock.take(sku) }

    fun export(): Flow<String> = stock.rows().withLock(baton.lock("export"), 5.seconds)

    @Test
    fun `the examples run under the lock`() {
        assertThat(runBlocking { buy("1001") }.locked).isTrue()
        assertThat(runBlocking { export().toList() }).containsExactly("locked: true")
    }
}
