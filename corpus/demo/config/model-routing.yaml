default_provider: anthropic

providers:
  anthropic:
    cheap-fast: claude-haiku-4-5
    balanced: claude-sonnet-4-6
    capable: claude-opus-4-7
  local-llama:
    cheap-fast: llama-3.2-3b
    balanced: llama-3.1-8b
    capable: llama-3.3-70b
