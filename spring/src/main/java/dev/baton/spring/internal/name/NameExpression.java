package dev.baton.spring.internal.name;

import dev.baton.spring.WithLock;
import dev.baton.support.Names;
import java.lang.reflect.Method;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.ConfigurableBeanFactory;
import org.springframework.context.expression.BeanFactoryResolver;
import org.springframework.core.DefaultParameterNameDiscoverer;
import org.springframework.core.ResolvableType;
import org.springframework.core.annotation.MergedAnnotations;
import org.springframework.core.annotation.MergedAnnotations.SearchStrategy;
import org.springframework.expression.ExpressionException;
import org.springframework.expression.ParseException;
import org.springframework.expression.spel.standard.SpelExpression;
import org.springframework.expression.spel.standard.SpelExpressionParser;
import org.springframework.expression.spel.support.StandardEvaluationContext;
import org.springframework.expression.spel.support.StandardTypeLocator;
import org.springframework.util.Assert;
import org.springframework.util.CollectionUtils;

/** One expression of a {@link WithLock}. Only its own text is ever parsed: arguments and properties stay values. */
public final class NameExpression {
    private static final SpelExpressionParser PARSER = new SpelExpressionParser();

    private final String text;
    private final SpelExpression expression;
    private final Map<String, Integer> positions;
    private final StandardEvaluationContext shared = new StandardEvaluationContext();
    private final boolean givesSeveral;

    public NameExpression(String text, Method method, ConfigurableBeanFactory beans) {
        Assert.hasText(text, "a name's expression is empty");
        this.text = text;
        this.positions = positions(method);
        shared.setTypeLocator(new StandardTypeLocator(beans.getBeanClassLoader()));
        shared.setBeanResolver(new BeanFactoryResolver(beans));
        Map<String, ResolvableType> variables = new HashMap<>();
        positions.forEach((name, position) -> variables.put(name, ResolvableType.forMethodParameter(method, position)));
        try {
            this.expression = PARSER.parseRaw(text);
            ResolvableType type =
                    new ExpressionTypes(variables, shared.getTypeLocator(), beans).of(expression.getAST());
            this.givesSeveral = NameText.isSeveral(type.toClass());
            CheckedPart.insertBelow(expression.getAST());
        } catch (ParseException problem) {
            throw explained(problem.getSimpleMessage() + ". " + ExpressionTypes.QUOTE_TEXT, problem);
        } catch (ExpressionException | IllegalArgumentException problem) {
            throw explained(problem.getMessage(), problem);
        }
    }

    private static Map<String, Integer> positions(Method method) {
        Map<String, Integer> positions = new HashMap<>();
        for (int i = 0; i < method.getParameterCount(); i++) {
            positions.put("p" + i, i);
            positions.put("a" + i, i);
        }
        addParameterNames(method, positions);
        // An inherited annotation speaks of the parameters as its own method names them.
        Object source = MergedAnnotations.from(method, SearchStrategy.TYPE_HIERARCHY)
                .get(WithLock.class)
                .getSource();
        if (source instanceof Method annotated) {
            addParameterNames(annotated, positions);
        }
        return positions;
    }

    private static void addParameterNames(Method method, Map<String, Integer> positions) {
        var names = new DefaultParameterNameDiscoverer().getParameterNames(method);
        for (int i = 0; names != null && i < names.length; i++) {
            if (names[i] != null) {
                positions.put(names[i], i);
            }
        }
    }

    public boolean givesSeveral() {
        return givesSeveral;
    }

    public void addNames(@Nullable Object[] arguments, List<String> names) {
        StandardEvaluationContext call = new StandardEvaluationContext() {
            @Override
            public @Nullable Object lookupVariable(String name) {
                Integer position = positions.get(name);
                return position == null ? null : arguments[position];
            }
        };
        shared.applyDelegatesTo(call);
        try {
            Object value = expression.getValue(call);
            if (value != null && NameText.isSeveral(value.getClass())) {
                Collection<?> several = value instanceof Collection<?> all ? all : CollectionUtils.arrayToList(value);
                several.forEach(each -> names.add(Names.check(NameText.of(each))));
            } else {
                names.add(Names.check(NameText.of(value)));
            }
        } catch (ExpressionException | IllegalArgumentException problem) {
            throw explained(problem.getMessage(), problem);
        }
    }

    private IllegalArgumentException explained(@Nullable String problem, Exception cause) {
        return new IllegalArgumentException("in " + Names.quote(text) + ", " + problem, cause);
    }
}
