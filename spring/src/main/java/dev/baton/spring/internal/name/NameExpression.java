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
import org.springframework.core.annotation.MergedAnnotation;
import org.springframework.core.annotation.MergedAnnotationPredicates;
import org.springframework.core.annotation.MergedAnnotations;
import org.springframework.core.annotation.MergedAnnotations.SearchStrategy;
import org.springframework.expression.ExpressionException;
import org.springframework.expression.ParseException;
import org.springframework.expression.spel.ast.VariableReference;
import org.springframework.expression.spel.standard.SpelExpression;
import org.springframework.expression.spel.standard.SpelExpressionParser;
import org.springframework.expression.spel.support.StandardEvaluationContext;
import org.springframework.expression.spel.support.StandardTypeLocator;
import org.springframework.util.Assert;
import org.springframework.util.CollectionUtils;

/** A SpEL expression that gives names. Only the annotation's text is parsed, and never an argument or a property. */
public final class NameExpression {
    private static final SpelExpressionParser PARSER = new SpelExpressionParser();
    private static final StrictText STRICT = new StrictText();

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
        STRICT.installIn(shared);
        try {
            SpelExpression written = PARSER.parseRaw(text);
            new ExpressionCheck(positions.keySet()).check(written.getAST());
            this.expression = PARSER.parseRaw(StrictText.withChecks(written));
        } catch (ParseException problem) {
            throw explained(problem.getSimpleMessage() + ". " + ExpressionCheck.QUOTE_TEXT, problem);
        } catch (ExpressionException | IllegalArgumentException problem) {
            throw explained(problem.getMessage(), problem);
        }
        Integer whole = positions.get(text.strip().substring(1));
        this.givesSeveral = expression.getAST() instanceof VariableReference
                && whole != null
                && NameText.isSeveral(method.getParameterTypes()[whole]);
    }

    private static Map<String, Integer> positions(Method method) {
        Map<String, Integer> positions = new HashMap<>();
        for (int i = 0; i < method.getParameterCount(); i++) {
            positions.put("p" + i, i);
            positions.put("a" + i, i);
        }
        addParameterNames(method, positions);
        // An inherited annotation uses the parameter names of the method that it is written on.
        MergedAnnotations.from(method, SearchStrategy.TYPE_HIERARCHY).stream()
                .filter(annotation -> annotation.getType().getPackage().equals(WithLock.class.getPackage()))
                .filter(MergedAnnotationPredicates.unique(MergedAnnotation::getType))
                .forEach(annotation -> {
                    if (annotation.getSource() instanceof Method annotated) {
                        addParameterNames(annotated, positions);
                    }
                });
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

    /** Returns whether this is simply a collection or array parameter. For anything else, only a call can tell. */
    public boolean givesSeveral() {
        return givesSeveral;
    }

    public void addNames(@Nullable Object[] arguments, List<String> names) {
        StandardEvaluationContext call = new StandardEvaluationContext() {
            @Override
            public @Nullable Object lookupVariable(String name) {
                if (name.equals(StrictText.VARIABLE)) {
                    return STRICT;
                }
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
