package dev.baton.kotlin

import dev.baton.Hold
import kotlinx.coroutines.reactor.ReactorContext
import reactor.util.context.Context
import kotlin.coroutines.AbstractCoroutineContextElement
import kotlin.coroutines.CoroutineContext

/** The holds around a coroutine, with the innermost last. */
private class HoldContext(val holds: List<Hold>) : AbstractCoroutineContextElement(HoldContext) {
    companion object Key : CoroutineContext.Key<HoldContext>
}

private val hasReactor: Boolean =
    HoldContext::class.java.classLoader.getResource("kotlinx/coroutines/reactor/ReactorContext.class") != null

/** Returns the holds that coroutines or Reactor have put into this context, with the innermost last. */
internal fun CoroutineContext.holds(): List<Hold> {
    val own = this[HoldContext]?.holds.orEmpty()
    return if (hasReactor) (own + ReactorHolds.read(this)).distinct() else own
}

/** Returns the elements that add a hold to this context. */
internal fun CoroutineContext.elementsWith(hold: Hold): CoroutineContext {
    val all = holds() + hold
    return if (hasReactor) HoldContext(all) + ReactorHolds.write(this, all) else HoldContext(all)
}

/** Uses the same key as baton-reactor. It is loaded only if the application has kotlinx-coroutines-reactor. */
private object ReactorHolds {
    fun read(context: CoroutineContext): List<Hold> =
        context[ReactorContext]?.context?.getOrDefault<List<Hold>>(Hold::class.java, null).orEmpty()

    fun write(context: CoroutineContext, holds: List<Hold>): CoroutineContext =
        ReactorContext((context[ReactorContext]?.context ?: Context.empty()).put(Hold::class.java, holds))
}
