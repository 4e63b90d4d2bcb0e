name: Check .void files
description: Reports what is wrong with Voiden's .void files without sending a request, and leaves voiden-ls on PATH.

inputs:
  paths:
    description: Files, folders or patterns, one on each line.
    default: "."
  working-directory:
    description: The folder that the paths start at.
    default: "."
  environment:
    description: The environment to use, as a dotted path such as stage.eu.
    default: ""
  profile:
    description: The profile of environments to use.
    default: ""
  deny-warnings:
    description: Whether a warning fails the step too.
    default: "false"
  portable:
    description: Whether to warn of each row that the Voiden app would not run.
    default: "false"

# Inputs reach the scripts only as variables, so that no text of theirs is run. The names have a prefix, because the
# program's environment also defines {{variables}} for the files.
runs:
  using: composite
  steps:
    - name: Install the release that this action belongs to, unless voiden-ls is on PATH
      shell: bash
      env:
        ACTION_REPOSITORY: ${{ github.action_repository || github.repository }}
      run: |
        command -v voiden-ls >/dev/null && exit
        fail() {
            echo "::error::$1"
            exit 2
        }
        version="$(sed -n 's/^version = "\(.*\)"/\1/p' "$GITHUB_ACTION_PATH/Cargo.toml")"
        case "$RUNNER_OS $RUNNER_ARCH" in
            'Linux X64') name=linux-x86_64.tar.gz ;;
            'Linux ARM64') name=linux-aarch64.tar.gz ;;
            'macOS X64') name=macos-x86_64.tar.gz ;;
            'macOS ARM64') name=macos-arm64.tar.gz ;;
            'Windows X64') name=windows-x86_64.zip ;;
            *) fail "There is no voiden-ls for $RUNNER_OS on $RUNNER_ARCH. Put one on PATH in an earlier step." ;;
        esac
        archive="voiden-ls-$version-$name"
        cd "$RUNNER_TEMP"
        cd "$(mktemp -d voiden-ls.XXXXXX)"
        for file in SHA256SUMS "$archive"; do
            url="$GITHUB_SERVER_URL/$ACTION_REPOSITORY/releases/download/v$version/$file"
            curl --fail --silent --show-error --location --retry 3 --output "$file" "$url" ||
                fail "$url could not be downloaded. Use the action at the tag of a public release, or put voiden-ls on PATH."
        done
        if command -v sha256sum >/dev/null; then sum="$(sha256sum <"$archive")"; else sum="$(shasum -a 256 <"$archive")"; fi
        grep -qxF "${sum%% *}  $archive" SHA256SUMS || fail "$archive does not have the checksum that its release states."
        case "$archive" in
            *.zip) unzip -q "$archive" && echo "$(pwd -W)/${archive%.zip}" >>"$GITHUB_PATH" ;;
            *) tar -xzf "$archive" && echo "$PWD/${archive%.tar.gz}" >>"$GITHUB_PATH" ;;
        esac

    - name: Check
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_ENVIRONMENT: ${{ inputs.environment }}
        INPUT_PROFILE: ${{ inputs.profile }}
        INPUT_DENY_WARNINGS: ${{ inputs.deny-warnings }}
        INPUT_PORTABLE: ${{ inputs.portable }}
      run: |
        arguments=(check)
        add_switch() {
            case "$2" in
                true | True | TRUE) arguments+=("--$1") ;;
                false | False | FALSE | '') ;;
                *) echo "::error::The input $1 has to be true or false." && exit 2 ;;
            esac
        }
        add_switch deny-warnings "$INPUT_DENY_WARNINGS"
        add_switch portable "$INPUT_PORTABLE"
        [[ -z "$INPUT_ENVIRONMENT" ]] || arguments+=("--environment=$INPUT_ENVIRONMENT")
        [[ -z "$INPUT_PROFILE" ]] || arguments+=("--profile=$INPUT_PROFILE")
        arguments+=(--)
        while read -r path; do
            [[ -z "$path" ]] || arguments+=("$path")
        done <<<"$INPUT_PATHS"
        voiden-ls "${arguments[@]}"
