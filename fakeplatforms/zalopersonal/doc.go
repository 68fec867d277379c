// Package zalopersonal simulates Zalo for a personal account, as the library zca-js sees it: Zalo
// publishes no such API. Start at [Dialect]; docs/platforms/zalo-personal.md says what is modelled.
package zalopersonal
