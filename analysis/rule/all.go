package rule

// All returns the rules in the order in which they run. An earlier rule claims
// what it reports, so those that explain more of an entry come first.
func All() []*Rule {
	return []*Rule{
		// The text.
		limitExceeded, badEncoding, syntaxError, pastedText, emptyFile, byteOrderMark, unsupportedComment, trailingComma, duplicateKey,
		// Where the servers are.
		unreadFile, misplacedSwitch, projectKey, wrongRootKey, missingRootKey, misplacedEntry,
		// The transport.
		unsupportedTransport, nestedTransport, missingTransport, wrongTransport,
		// Keys and types.
		conflictingKeys, forbiddenKey, wrongType, invalidValue,
		foreignKey, misspelledKey, misplacedKey, ignoredKey, unknownKey, nothingToRun, missingKey,
		invalidName, duplicateName,
		// Values.
		mangledPath, cmdSwitch, strayWhitespace, invalidCommand, commandWithArguments, joinedArguments,
		pluginPath, refusedVariable, foreignVariable, accidentalVariable, withheldVariable, variableFromOwnEnv, undefinedInput, unusedInput,
		placeholder, invalidURL, invalidHeader, invisibleCharacter, unexpandedTilde, relativePath, personalPath,
		timeoutUnit, droppedEnv, invalidPattern, ineffectiveFilter, literalSecret, cleartextCredential,
		// What is launched.
		maliciousPackage, pipedDownload, launcherInArguments, shellScript, launcherOption, nothingLaunched,
		invalidPackage, wrongRegistry, unknownPackage, vulnerablePackage, npmBanner, unpinnedPackage,
		dockerStdin, dockerOptionOrder, dockerEnv, wslEnv, containerLocalhost, privilegedContainer,
		// Well-known servers.
		mcpRemote, archivedServer, missingClient, missingVariable, packagePath, leavesStdio, missingArgument, invalidArgument, conflictingArguments,
		// What a server says it offers.
		undeclaredCapability, undeclaredPlaceholder, contradictoryConstraint, exampleMismatch, ineffectiveSetting,
		// Beyond the file.
		missingProgram, wrongInterpreter, missingFile, invalidSetting,
	}
}
