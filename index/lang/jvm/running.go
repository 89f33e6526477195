package jvm

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/archls/archls/index/lang"
)

var (
	buildFile = regexp.MustCompile(`^(pom\.xml|(build|settings)\.gradle(\.kts)?)$`)
	testCase  = regexp.MustCompile(`(?m)^\s*((it|test|describe|suite)(\.\w+)*\s*\(|@[\w.]*Test\b)`)
)

// HoldsTests implements lang.TestRunner.
func (Language) HoldsTests(file string, isTest bool, content func() string) bool {
	return isTest && (lang.IsNamedLikeTest(file) || testCase.MatchString(content()))
}

// Governs implements lang.TestRunner.
func (Language) Governs(name string) bool { return buildFile.MatchString(name) }

// IsMain implements lang.Launcher.
func (Language) IsMain(file string, facts *lang.Facts, _ func() string) bool {
	return facts.DeclaresMain(lang.Function) || (path.Ext(file) == ".java" && facts.DeclaresMain(lang.Method))
}

// containers lists the annotations that start an application for a test.
var containers = strings.Fields(`SpringBootTest WebMvcTest WebFluxTest DataJpaTest DataJdbcTest JdbcTest DataMongoTest RestClientTest GraphQlTest JsonTest
	ContextConfiguration SpringJUnitConfig SpringJUnitWebConfig QuarkusTest QuarkusIntegrationTest MicronautTest HiltAndroidTest AnalyzeClasses`)

// Starts implements lang.Container.
func (Language) Starts(facts *lang.Facts) string {
	if i := slices.IndexFunc(containers, facts.Spells); i >= 0 {
		return "`@" + containers[i] + "`"
	}
	return ""
}

// StartsForAll implements lang.Container.
func (Language) StartsForAll() bool { return false }
