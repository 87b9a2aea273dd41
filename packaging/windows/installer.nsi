; InkSplit's installer, for one user and with no administrator. recipe.py runs it from the top of the checkout.
!if /FileExists "${NSISDIR}\Stubs\lzma-amd64-unicode"
    Target amd64-unicode ; where NSIS has it, since 64-bit Wine runs nothing else
!else
    Unicode true
!endif
SetCompressor lzma
!include MUI2.nsh
!include LogicLib.nsh

!define WORK "build\windows"
!define WINDOW "$INSTDIR\inksplit-window.exe"
!define LISTED "Software\Microsoft\Windows\CurrentVersion\Uninstall\InkSplit"

Name InkSplit
OutFile "dist\InkSplit-setup.exe"
RequestExecutionLevel user
ManifestDPIAware true
InstallDir "$LOCALAPPDATA\Programs\InkSplit" ; profiles and settings are in $LOCALAPPDATA\InkSplit
InstallDirRegKey HKCU "${LISTED}" InstallLocation
BrandingText "InkSplit ${VERSION}"

!define MUI_ICON "${WORK}\inksplit\inksplit.ico"
!define MUI_UNICON "${MUI_ICON}"
!define MUI_FINISHPAGE_RUN "${WINDOW}"
!define MUI_UNCONFIRMPAGE_TEXT_TOP "InkSplit will be removed. Your cases, profiles and settings will stay."
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; Windows lets nobody write to a program that is running.
!macro RequireClosed PROGRAM
    ${DoWhile} ${FileExists} "$INSTDIR\${PROGRAM}"
        ClearErrors
        FileOpen $0 "$INSTDIR\${PROGRAM}" a
        ${IfNot} ${Errors}
            FileClose $0
            ${Break}
        ${EndIf}
        ${If} ${Cmd} `MessageBox MB_RETRYCANCEL "InkSplit is running; close it first." /SD IDCANCEL IDCANCEL`
            Abort
        ${EndIf}
    ${Loop}
!macroend

!macro AnnounceFileTypes
    System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)" ; SHCNE_ASSOCCHANGED
!macroend

Section
    !insertmacro RequireClosed inksplit-window.exe
    !insertmacro RequireClosed inksplit.exe
    ; An earlier version's libraries would otherwise stay, and might be loaded.
    ${If} ${FileExists} "$INSTDIR\uninstall-inksplit.exe"
        ExecWait '"$INSTDIR\uninstall-inksplit.exe" /S _?=$INSTDIR'
    ${EndIf}

    SetOutPath "$INSTDIR"
    File /r "${WORK}\program\InkSplit\*"
    WriteUninstaller "$INSTDIR\uninstall-inksplit.exe"
    ; Work saved over a sample would go with the program.
    FindFirst $0 $1 "$INSTDIR\samples\*.inksplit"
    ${DoUntil} $1 == ""
        ${If} ${FileExists} "$INSTDIR\_internal\inksplit\resources\samples\$1"
            SetFileAttributes "$INSTDIR\samples\$1" READONLY
        ${EndIf}
        FindNext $0 $1
    ${Loop}
    FindClose $0

    SetOutPath "$DOCUMENTS" ; where the shortcut starts
    CreateShortcut "$SMPROGRAMS\InkSplit.lnk" "${WINDOW}"
    WriteRegStr HKCU "Software\Classes\.inksplit" "" InkSplit.Case
    WriteRegStr HKCU "Software\Classes\InkSplit.Case" "" "InkSplit case"
    WriteRegStr HKCU "Software\Classes\InkSplit.Case\DefaultIcon" "" "${WINDOW},0"
    WriteRegStr HKCU "Software\Classes\InkSplit.Case\shell\open\command" "" '"${WINDOW}" "%1"'
    !insertmacro AnnounceFileTypes

    WriteRegStr HKCU "${LISTED}" DisplayName InkSplit
    WriteRegStr HKCU "${LISTED}" DisplayVersion "${VERSION}"
    WriteRegStr HKCU "${LISTED}" DisplayIcon "${WINDOW},0"
    WriteRegStr HKCU "${LISTED}" InstallLocation "$INSTDIR"
    WriteRegStr HKCU "${LISTED}" UninstallString '"$INSTDIR\uninstall-inksplit.exe"'
    WriteRegStr HKCU "${LISTED}" QuietUninstallString '"$INSTDIR\uninstall-inksplit.exe" /S'
    WriteRegDWORD HKCU "${LISTED}" NoModify 1
    WriteRegDWORD HKCU "${LISTED}" NoRepair 1
SectionEnd

Section Uninstall
    !insertmacro RequireClosed inksplit-window.exe
    !insertmacro RequireClosed inksplit.exe
    !include "${WORK}\removals.nsh"
    Delete "$INSTDIR\uninstall-inksplit.exe"
    RMDir "$INSTDIR"
    Delete "$SMPROGRAMS\InkSplit.lnk"
    DeleteRegKey HKCU "Software\Classes\.inksplit"
    DeleteRegKey HKCU "Software\Classes\InkSplit.Case"
    DeleteRegKey HKCU "${LISTED}"
    !insertmacro AnnounceFileTypes
SectionEnd
