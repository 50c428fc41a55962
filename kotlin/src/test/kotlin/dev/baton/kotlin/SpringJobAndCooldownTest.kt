package dev.baton.kotlin

import dev.baton.spring.Cooldown
import dev.baton.spring.CooldownActiveException
import dev.baton.spring.RunOnce
import dev.baton.spring.autoconfigure.BatonAutoConfiguration
import kotlinx.coroutines.CompletableDeferred
import kotlinx.coroutines.flow.Flow
import kotlinx.coroutines.flow.flow
import kotlinx.coroutines.flow.flowOf
import kotlinx.coroutines.flow.toList
import kotlinx.coroutines.runBlocking
import kotlinx.coroutines.yield
import org.assertj.core.api.Assertions.assertThat
import org.junit.jupiter.api.AutoClose
import org.junit.jupiter.api.Test
import org.junit.jupiter.api.TestInstance
import org.junit.jupiter.api.Timeout
import org.springframework.boot.autoconfigure.ImportAutoConfiguration
import org.springframework.context.annotation.AnnotationConfigApplicationContext
import org.springframework.context.annotation.Configuration
import org.springframework.context.annotation.Import
import org.springframework.core.env.MapPropertySource
import org.springframework.scheduling.annotation.EnableScheduling
import org.springframework.scheduling.annotation.Scheduled

/** The starter's `@Cooldown` and `@RunOnce` on suspending functions and flows. */
@Timeout(60)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class SpringJobAndCooldownTest {
    open class Service {
        open val functionHadHold = CompletableDeferred<Boolean>()
        open val flowHadHold = CompletableDeferred<Boolean>()

        @Cooldown("'submit:' + #id", period = "1h", resetOn = [ArithmeticException::class])
        open suspend fun submit(id: String, divisor: Int): Int {
            yield()
            return 6 / divisor
        }

        @Cooldown("'export'", period = "1h", whenActive = Cooldown.WhenActive.SKIP)
        open fun export(): Flow<Int> = flowOf(1, 2)

        @RunOnce("function")
        @Scheduled(fixedRate = 3_600_000)
        open suspend fun functionJob() {
            yield()
            functionHadHold.complete(currentHold("function")?.isValid == true)
        }

        @RunOnce("flow")
        @Scheduled(fixedRate = 3_600_000)
        open fun flowJob(): Flow<Int> = flow {
            flowHadHold.complete(currentHold("flow")?.isValid == true)
            emit(1)
        }
    }

    @Configuration(proxyBeanMethods = false)
    @EnableScheduling
    @ImportAutoConfiguration(BatonAutoConfiguration::class)
    @Import(Service::class)
    class Application

    @AutoClose
    private val app = AnnotationConfigApplicationContext().apply {
        val settings = mapOf("baton.store" to "mem:", "baton.namespace" to "jobs")
        environment.propertySources.addFirst(MapPropertySource("test", settings))
        register(Application::class.java)
        refresh()
    }
    private val service = app.getBean(Service::class.java)

    @Test
    fun `a suspending function passes once per period, unless it fails with a listed exception`(): Unit = runBlocking {
        assertThat(runCatching { service.submit("a", 0) }.exceptionOrNull()).isInstanceOf(ArithmeticException::class.java)
        assertThat(service.submit("a", 2)).isEqualTo(3)
        assertThat(runCatching { service.submit("a", 2) }.exceptionOrNull()).isInstanceOf(CooldownActiveException::class.java)
    }

    @Test
    fun `a skipped flow is empty`(): Unit = runBlocking {
        assertThat(service.export().toList()).containsExactly(1, 2)
        assertThat(service.export().toList()).isEmpty()
    }

    @Test
    fun `the scheduler runs a suspending function and a flow under their holds, once per period`(): Unit = runBlocking {
        assertThat(service.functionHadHold.await()).isTrue()
        assertThat(service.flowHadHold.await()).isTrue()
        assertThat(service.flowJob().toList()).isEmpty()
    }
}
