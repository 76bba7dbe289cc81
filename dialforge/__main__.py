from dialforge.cli.main import main  # type: ignore[import-not-found]  # packaging maps cli/ to this name

if __name__ == "__main__":
    main()
