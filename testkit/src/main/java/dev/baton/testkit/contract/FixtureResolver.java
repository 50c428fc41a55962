package dev.baton.testkit.contract;

import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/** Gives each test a {@link Fixture}, which JUnit closes when that test ends. */
final class FixtureResolver implements ParameterResolver {

    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
        return parameter.getParameter().getType() == Fixture.class;
    }

    @Override
    public Fixture resolveParameter(ParameterContext parameter, ExtensionContext context) {
        Fixture fixture = ((StoreContract) context.getRequiredTestInstance()).newFixture();
        context.getStore(ExtensionContext.Namespace.create(FixtureResolver.class))
                .put(fixture.name, fixture);
        return fixture;
    }
}
