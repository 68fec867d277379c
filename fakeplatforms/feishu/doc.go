// Package feishu is the dialect of Feishu and Lark. Start at [Dialect].
// docs/platforms/feishu.md says what it models.
package feishu
