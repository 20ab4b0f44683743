package secret

import "testing"

func TestPlaceholder(t *testing.T) {
	for text, want := range map[string]string{
		"...": "...", "Bearer …": "…", "--key=...": "...", "https://...": "...", "sk-...": "sk-...", "sk-ant-api03-...": "sk-ant-api03-...",
		"eyJhbGci...": "eyJhbGci...", "ghp_Ab12...": "ghp_Ab12...", "github_pat_...": "github_pat_...",
		"ntn_****": "ntn_****", "Bearer ********": "********", "sk-proj-****3f9a": "sk-proj-****3f9a", "mysql://app:****@db/shop": "****",
		"postgresql://user:password@host:5432/db": "user:password", "mongodb+srv://USERNAME:PASSWORD@cluster/db": "USERNAME:PASSWORD",
		"TU_TOKEN_AQUI": "TU_TOKEN_AQUI", "sua-chave-de-api": "sua-chave-de-api", "Bearer votre_clé_api": "votre_clé_api",
		"DEIN_API_KEY": "DEIN_API_KEY", "api_key_hier": "api_key_hier", "la_tua_chiave": "la_tua_chiave",
		"你的API密钥": "你的API密钥", "ここにAPIキーを入力": "ここにAPIキーを入力", "ваш_токен": "ваш_токен", "<訪問令牌>": "<訪問令牌>",
		"https://<\u200bREPO_HOST\u200b>/mcp": "<\u200bREPO_HOST\u200b>", "\u200bYOUR_\u2060KEY\u200b": "YOUR_\u2060KEY",

		"./...": "", "main...HEAD": "", "release-1...HEAD": "", "Loading...": "", "re-indexing...": "", "**/*.go": "", "src/***": "",
		"* * * * *": "", "postgres://postgres:postgres@db/app": "", "postgres://user:${PASSWORD}@db": "", "--ton-network": "",
		"status-token": "", "tu-berlin.de": "", "你的任务是总结笔记": "", "/srv/qui": "", "": "",
	} {
		if got := Placeholder(text); got != want {
			t.Errorf("Placeholder(%q) = %q, want %q", text, got, want)
		}
	}
}
