// Package feishuadapter is the reference adapter for Feishu and Lark. Start at [Channel].
//
// It is exactly-once through the uuid of a send. It does without the official SDK, whose
// client compiles in every Feishu service.
package feishuadapter
