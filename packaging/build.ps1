# Build the standalone program in dist\ on Windows, and run its self-test. It needs uv, and is untried.
$ErrorActionPreference = "Stop"
Set-Location (Split-Path $PSScriptRoot)
$env:UV_PROJECT_ENVIRONMENT = "build\venv"
try {
    uv sync --frozen --no-dev --group packaging
} finally {
    Remove-Item Env:UV_PROJECT_ENVIRONMENT
}
if ($LASTEXITCODE) { exit $LASTEXITCODE }
build\venv\Scripts\pyinstaller.exe --noconfirm --clean --log-level WARN packaging\inksplit.spec
if ($LASTEXITCODE) { exit $LASTEXITCODE }
dist\InkSplit\inksplit.exe self-test
exit $LASTEXITCODE
